// An outcome says what happened, and stays until the player has seen it.

import type { Page } from "@playwright/test";
import { closeTab, expect, type Player, reload, submit, test, visit } from "../support";
import { openPuzzle } from "../support/board";
import { holdBack, prepareGift, statusIn } from "../support/mishaps";
import { fillGrid, solve, wrongAnswer } from "../support/solve";

test.beforeEach(({ consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  consoleCheck.allowStatus(404, 422);
});

/** Playwright keeps every tab in view, so this tells the page otherwise. */
async function setInView(page: Page, isInView: boolean): Promise<void> {
  await page.evaluate((hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }, !isInView);
}

test("a refusal outlasts its row and a reload, until it is dismissed", async ({ page, player, newPlayer }) => {
  const asker = await newPlayer();
  const { id } = await asker.send<{ id: string }>("POST", "/api/friends/requests", { to: player.name });
  await visit(page, "/friends");
  const release = await holdBack(page, /\/accept$/);
  await page.getByTestId("friend-accept").click();
  await asker.send("DELETE", `/api/friends/requests/${id}`);
  release();
  await expect(page.getByTestId("friend-row")).toHaveCount(0);
  await expect(statusIn(page, "FAILED")).toContainText("withdrawn");

  await reload(page);
  await expect(page.getByTestId("tray-row")).toContainText(asker.name);
  await expect(statusIn(page, "FAILED")).toContainText("withdrawn");
  await page.getByTestId("tray-dismiss").click();
  await reload(page);
  await expect(page.getByTestId("tray-row")).toHaveCount(0);
});

test("a refusal on the page is kept until the player acts on it", async ({ page, player }) => {
  await page.clock.install();
  await visit(page, "/friends");
  await submit(page, { "friend-name": "nobody at all" }, "friend-add");
  await expect(statusIn(page, "FAILED")).toHaveText("No player has that name.");
  await reload(page);
  await expect(page.getByTestId("tray-row")).toContainText("Friend request: nobody at allNo player has that name.");
  await page.getByTestId("tray-dismiss").click();

  await submit(page, { "friend-name": player.name }, "friend-add");
  await expect(statusIn(page, "FAILED")).toContainText("That is you");
  await page.clock.fastForward(1000);
  await page.getByTestId("friend-name").fill("someone else");
  await reload(page);
  await expect(page.getByTestId("tray-row")).toHaveCount(0);
});

test("a gift that arrives while nobody is looking is reported on the next visit", async ({ page, player, newPlayer }) => {
  const friend = await newPlayer();
  await player.earnPoints();
  await page.clock.install();
  const confirm = await prepareGift(page, friend.name, 7);
  const release = await holdBack(page, /\/api\/transfers$/);
  await confirm.click();
  await setInView(page, false);
  release();
  const outcome = `Gave 7 points to ${friend.name}`;
  await expect(statusIn(page, "COMPLETED")).toHaveText(outcome);
  await page.clock.fastForward(60_000);

  await visit(page, "/leaderboard");
  await expect(page.getByTestId("tray-row")).toContainText(outcome);
  await page.clock.fastForward(6000);
  await expect(page.getByTestId("tray-row")).toHaveCount(0);
  await reload(page);
  await expect(page.getByTestId("tray-row")).toHaveCount(0);
});

test("a wrong answer is not reported as a success", async ({ page, context, player }) => {
  const puzzle = await openPuzzle(player);
  await context.setOffline(true);
  await fillGrid(page, puzzle, wrongAnswer(puzzle));
  await page.getByTestId("puzzle-submit").click();
  await expect(page.getByTestId("tray-row")).toContainText("Puzzle answer: Easy Binary");

  await context.setOffline(false);
  await expect(page.getByTestId("tray-row").locator("[data-wrong]")).toHaveText(/^Not right: .*(row|column) \d/);
});

/** Leaves a right answer behind in a closed tab, and returns the next tab, whose tray reports on it. */
async function solveInClosedTab(player: Player): Promise<Page> {
  const [page, context] = [player.page, player.page.context()];
  const puzzle = await openPuzzle(player);
  await context.setOffline(true);
  await fillGrid(page, puzzle, solve(puzzle));
  await page.getByTestId("puzzle-submit").click();
  await expect(statusIn(page, "PENDING")).toBeVisible();
  await closeTab(page);
  await context.setOffline(false);

  const later = await context.newPage();
  await visit(later, "/play");
  await expect(statusIn(later, "COMPLETED")).toHaveText("Easy Binary solved: 10 points to claim");
  return later;
}

test("an answer from a closed tab leads to its reward", async ({ player }) => {
  const later = await solveInClosedTab(player);
  await later.getByTestId("tray").getByRole("link", { name: "Rewards" }).click();
  await later.getByTestId("reward-claim").click();
  await expect(later.getByTestId("balance")).toHaveText("10");
  await expect(later.getByTestId("tray-row")).toHaveCount(0);
});

test("points to claim leave the tray once another device has claimed them", async ({ player, newDevice }) => {
  const later = await solveInClosedTab(player);
  const other = await newDevice(player);
  await visit(other, "/rewards");
  await expect(later.getByTestId("tray-row")).toHaveCount(1);
  await other.getByTestId("reward-claim").click();
  await expect(later.getByTestId("tray-row")).toHaveCount(0);
});
