export { expect } from "@playwright/test";
export { LAN_HOST } from "./chromium";
export { floodTest, ownServerTest, test } from "./fixtures";
export { becomeVisitor, closeTab, download, hydrated, layoutShifts, leaveOffline, reload, submit, visit } from "./page";
export { newName, PASSWORD, Player } from "./player";
