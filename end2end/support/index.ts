export { expect } from "@playwright/test";
export { LAN_HOST } from "./chromium";
export { ownServerTest, test } from "./fixtures";
export { closeTab, download, hydrated, layoutShifts, reload, submit, visit } from "./page";
export { newName, PASSWORD, Player } from "./player";
