// The event stream, the saving of grids, and the league's clock.

import { expect, type Page } from "@playwright/test";
import { redisCli } from "./mishaps";
import { visit } from "./page";
import type { Player } from "./player";
import type { Server } from "./server";
import type { Puzzle } from "./solve";

export const EVENTS = /\/api\/events/;
export const SAVE = /\/api\/puzzles\/[^/]+\/progress$/;

const DAY_MS = 24 * 3600 * 1000;

/** Loads `path`, and waits until its event stream is open. */
export async function visitLive(page: Page, path: string): Promise<void> {
  await Promise.all([page.waitForResponse(EVENTS, { timeout: 30_000 }), visit(page, path)]);
}

/** Acts as a proxy that never passes the event stream on. */
export async function blockEvents(page: Page): Promise<void> {
  await page.route(EVENTS, () => {});
}

/** Follows a link of the app, without loading the page again. */
export function follow(page: Page, path: string): Promise<void> {
  return page.locator(`a[href="${path}"]:visible`).first().click();
}

/** Hides or shows the page, as switching tabs does. */
export async function setHidden(page: Page, hidden: boolean): Promise<void> {
  await page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }, hidden);
}

/** The cells that the server holds for a puzzle, without their pencil marks. */
export async function savedGrid(player: Player, puzzle: Puzzle): Promise<string> {
  const { progress } = await player.get<{ progress: { grid: string } }>(`/api/puzzles/${puzzle.id}`);
  return progress.grid.split(" ")[0] || puzzle.givens;
}

export async function expectSaved(player: Player, puzzle: Puzzle, grid: string): Promise<void> {
  await expect.poll(() => savedGrid(player, puzzle), "the grid on the server").toBe(grid);
}

/** Sets the league's clock ahead of the real one. */
export async function setClockAhead(server: Server, ms: number): Promise<void> {
  await redisCli(server, "SET", "solveonce:clock-offset", String(ms));
}

/** Sets the clock of a league whose time zone is UTC to `ms` before the next midnight. */
export function setClockBeforeMidnight(server: Server, ms: number): Promise<void> {
  return setClockAhead(server, DAY_MS - (Date.now() % DAY_MS) - ms);
}
