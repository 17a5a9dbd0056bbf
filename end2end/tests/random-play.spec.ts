// Two devices of one player, and a second player, through a seeded run of play and mishaps.
// `SEED=7 npx playwright test random-play` takes another course.

import type { Page } from "@playwright/test";
import { expect, ownServerTest as test, type Player, reload, visit } from "../support";
import { cell, emptyCells, readGrid } from "../support/board";
import { expectSaved } from "../support/live";
import type { Server } from "../support/server";
import { type Puzzle, solve } from "../support/solve";

const SEED = Number(process.env.SEED ?? 1);
/** After a kill, a page may sit out a pause before it tries again. */
const RECOVERY = { timeout: 40_000 };

/** A linear congruential generator. Returns a whole number below `limit`. */
function seededRandom(seed: number): (limit: number) => number {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** Drives the pages, and keeps its own account of what the players have done. */
class Story {
  readonly random = seededRandom(SEED);
  /** The givens and every cell that has been entered. */
  grid: string;
  /** The amounts of the gifts that have been confirmed. */
  readonly gifts: number[] = [];
  private readonly answer: string;
  private readonly unplayed: number[];
  private readonly offline = new Set<Page>();
  private isServerDown = false;

  constructor(
    private readonly server: Server,
    private readonly puzzle: Puzzle,
    private readonly solver: Player,
    /** The first is the one in the solver's hand. */
    readonly devices: Page[],
    private readonly giver: Page,
  ) {
    [this.grid, this.answer, this.unplayed] = [puzzle.givens, solve(puzzle), emptyCells(puzzle)];
  }

  async play(page = this.devices[0]): Promise<void> {
    const [index] = this.unplayed.splice(this.random(this.unplayed.length), 1);
    await cell(page, index).press(this.answer[index]);
    this.grid = this.grid.slice(0, index) + this.answer[index] + this.grid.slice(index + 1);
  }

  async goOffline(page = this.devices[this.random(2)]): Promise<void> {
    await page.context().setOffline(true);
    this.offline.add(page);
  }

  async killServer(): Promise<void> {
    if (!this.isServerDown) await this.server.kill();
    this.isServerDown = true;
  }

  async reconnect(...pages: Page[]): Promise<void> {
    if (this.isServerDown) await this.server.start();
    this.isServerDown = false;
    for (const page of pages) {
      if (this.offline.delete(page)) await page.context().setOffline(false);
    }
  }

  /** Reloads straight after a move, which may not have been saved yet. */
  async reloadDevice(): Promise<void> {
    await this.play();
    await this.reconnect(this.devices[0]);
    await reload(this.devices[0]);
    await this.expectGrid(this.devices[0], this.grid);
  }

  async switchDevice(): Promise<void> {
    await this.expectDevicesAgree();
    this.devices.reverse();
    await this.play();
  }

  /** Confirms a gift, and has the connection or the server fail around that moment. */
  async give(): Promise<void> {
    await this.expectGiftsDelivered();
    const amount = 1 + this.random(9);
    await this.giver.getByTestId("gift-to").fill(this.solver.name);
    await this.giver.getByTestId("gift-amount").fill(String(amount));
    await this.giver.getByTestId("gift-review").click();
    await expect(this.giver.getByTestId("gift-confirm")).toBeVisible();
    const mishap = this.random(3);
    if (mishap === 0) await this.goOffline(this.giver);
    await this.giver.getByTestId("gift-confirm").click();
    if (mishap === 1) await this.killServer();
    this.gifts.push(amount);
  }

  /** Plays on both devices while they cannot see each other, and then joins the two grids by hand. */
  async playApart(): Promise<void> {
    await this.expectDevicesAgree();
    await this.goOffline();
    const [first, second] = this.devices;
    await this.play(first);
    await this.play(second);
    const [earlier, later] = [await readGrid(first), await readGrid(second)];

    await this.reconnect(first, second);
    for (const page of this.devices) {
      await expect(page.getByTestId("puzzle-message")).toHaveText(/another device/, RECOVERY);
      await this.expectGrid(page, later);
    }
    await first.getByTestId("puzzle-undo").click();
    await this.expectGrid(first, earlier);
    const missing = [...earlier].findIndex((digit, index) => digit !== this.grid[index]);
    await cell(first, missing).press(this.answer[missing]);
  }

  /** Fills the rest of the grid offline, submits it and claims. */
  async finishOffline(): Promise<void> {
    const [page] = this.devices;
    await this.goOffline(page);
    while (this.unplayed.length > 0) await this.play();
    await page.getByTestId("puzzle-submit").click();
    await page.getByTestId("reward-claim").click();
    await this.reconnect(page);
  }

  async expectDevicesAgree(): Promise<void> {
    await this.reconnect(...this.devices);
    for (const page of this.devices) await this.expectGrid(page, this.grid);
    await expectSaved(this.solver, this.puzzle, this.grid);
  }

  async expectGiftsDelivered(): Promise<void> {
    await this.reconnect(this.giver);
    if (this.gifts.length > 0) {
      await expect(this.giver.getByRole("main").getByTestId("request-status")).toHaveAttribute(
        "data-state",
        "COMPLETED",
        RECOVERY,
      );
    }
  }

  expectGrid(page: Page, grid: string): Promise<void> {
    return expect.poll(() => readGrid(page), RECOVERY).toBe(grid);
  }
}

test(`no cell or intent is lost, and every page ends up true (seed ${SEED})`, async ({
  page,
  player,
  newPlayer,
  newDevice,
  server,
  consoleCheck,
}) => {
  test.setTimeout(240_000);
  consoleCheck.allowNetworkErrors();
  consoleCheck.allowStatus(503);
  const [giver, phone] = [await newPlayer(), await newDevice(player)];
  const givable = await giver.earnPoints("binary", "hard");
  const puzzle = await player.nextPuzzle("sudoku");
  const path = `/puzzles/${puzzle.id}`;
  await Promise.all([visit(page, path), visit(phone, path), visit(giver.page, "/friends")]);

  const story = new Story(server, puzzle, player, [page, phone], giver.page);
  // Every seed does each of these, in an order of its own.
  const times = { play: 8, give: 4, goOffline: 3, killServer: 2, reloadDevice: 2, switchDevice: 2, playApart: 2 };
  const steps = Object.entries(times).flatMap(([step, count]) => Array<keyof typeof times>(count).fill(step as never));
  while (steps.length > 0) {
    const [step] = steps.splice(story.random(steps.length), 1);
    await test.step(step, () => story[step]());
  }
  await story.expectDevicesAgree();
  await story.finishOffline();
  await story.expectGiftsDelivered();

  const given = story.gifts.reduce((sum, amount) => sum + amount);
  for (const device of story.devices) {
    await expect(device.getByTestId("reward-claimed")).toHaveText("10 points claimed", RECOVERY);
    await expect(device.getByTestId("balance")).toHaveText(String(10 + given), RECOVERY);
    await story.expectGrid(device, solve(puzzle));
  }
  await expect(giver.page.getByTestId("balance")).toHaveText(String(givable - given), RECOVERY);
  expect([(await player.me()).balance, (await giver.me()).balance]).toEqual([10 + given, givable - given]);
  const { entries } = await player.get<{ entries: { points: number }[] }>("/api/history?kind=gift_received");
  expect(entries.map((entry) => entry.points).reverse()).toEqual(story.gifts);
  await server.run("check");
});
