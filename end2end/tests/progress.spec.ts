// A player's work on a puzzle follows them across reloads, outages and devices.

import type { Page } from "@playwright/test";
import { expect, leaveOffline, ownServerTest, reload, test, visit } from "../support";
import { cell, emptyCells, openPuzzle, readGrid, shownPuzzle } from "../support/board";
import { blockEvents, expectSaved, follow, SAVE, savedGrid, setClockAhead, visitLive } from "../support/live";
import { holdBack, loseResponse, requestsTo } from "../support/mishaps";
import { fillGrid, type Puzzle, solve } from "../support/solve";

const CONFLICT = /another device/;

/** Types the right digit into some of the empty cells, chosen by their order. Returns the grid. */
async function enter(page: Page, puzzle: Puzzle, ...nths: number[]): Promise<string> {
  const answer = solve(puzzle);
  for (const index of nths.map((nth) => emptyCells(puzzle)[nth])) await cell(page, index).press(answer[index]);
  return readGrid(page);
}

function expectGrid(page: Page, grid: string): Promise<void> {
  return expect.poll(() => readGrid(page), "the grid on the page").toBe(grid);
}

test("a grid and its marks continue on a second device, and follow from there", async ({ page, player, newDevice }) => {
  const puzzle = await openPuzzle(player, "sudoku");
  const noted = emptyCells(puzzle).at(-1) ?? 0;
  await cell(page, noted).press("Shift+Digit3");
  const grid = await enter(page, puzzle, 0, 1, 2);
  await expectSaved(player, puzzle, grid);

  const second = await newDevice(player);
  await visitLive(second, "/play");
  await second.getByTestId("play-continue").click();
  await expectGrid(second, grid);
  await expect(cell(second, noted)).toHaveAccessibleName(/^notes 3,/);

  await expectGrid(page, await enter(second, puzzle, 3));
  await expect(page.getByTestId("puzzle-message")).not.toHaveText(CONFLICT);
});

test("saves are few, quiet, and never make a move wait", async ({ page, player, context }) => {
  const puzzle = await openPuzzle(player, "sudoku");
  const saves = requestsTo(context, SAVE);
  const answer = await holdBack(page, SAVE);
  const grid = await enter(page, puzzle, 0, 1, 2, 3, 4, 5);
  expect(grid.replaceAll(".", "")).toHaveLength(puzzle.givens.replaceAll(".", "").length + 6);
  await expect(page.locator("[data-state]")).toHaveCount(0);

  answer();
  await expectSaved(player, puzzle, grid);
  expect(saves).toHaveLength(2);
  expect(saves[1].postData()?.length).toBeLessThan(250);
});

test("moves made offline are sent on the next visit, from any page", async ({ page, player, context, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  const puzzle = await openPuzzle(player, "sudoku");
  await context.setOffline(true);
  const grid = await enter(page, puzzle, 0, 1);
  await leaveOffline(page);
  await context.setOffline(false);
  expect(await savedGrid(player, puzzle)).toBe(puzzle.givens);

  await visit(page, "/leaderboard");
  await expectSaved(player, puzzle, grid);
});

test("a save whose answer is lost is no conflict", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  await blockEvents(page);
  const puzzle = await openPuzzle(player, "sudoku");
  const isLost = await loseResponse(page, SAVE);
  await enter(page, puzzle, 0);
  await isLost();
  await expectSaved(player, puzzle, await enter(page, puzzle, 1));
  await reload(page);
  await expect(page.getByTestId("puzzle-message")).not.toHaveText(CONFLICT);
});

for (const offlineMove of ["earlier", "later"]) {
  test(`of two devices the later edit wins, when the offline one's is ${offlineMove}`, async ({
    page,
    player,
    newDevice,
    consoleCheck,
  }) => {
    consoleCheck.allowNetworkErrors();
    const puzzle = await openPuzzle(player, "sudoku");
    const offline = await newDevice(player);
    await visitLive(offline, `/puzzles/${puzzle.id}`);
    await offline.context().setOffline(true);
    const [first, second] = offlineMove === "earlier" ? [offline, page] : [page, offline];
    const earlier = await enter(first, puzzle, 0, 1);
    const later = await enter(second, puzzle, 2);
    await expectSaved(player, puzzle, await readGrid(page));

    await offline.context().setOffline(false);
    for (const device of [page, offline]) {
      await expect(device.getByTestId("puzzle-message")).toHaveText(CONFLICT);
      await expectGrid(device, later);
    }
    await offline.getByTestId("puzzle-hint").click();
    await expect(offline.getByTestId("puzzle-message")).not.toHaveText(CONFLICT);

    await reload(page);
    await page.getByTestId("puzzle-undo").click();
    await expectGrid(page, earlier);
    await expectGrid(offline, earlier);
    await expect(page.getByTestId("puzzle-message")).not.toHaveText(CONFLICT);
  });
}

test("a restart can be undone after a reload", async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "sudoku");
  const grid = await enter(page, puzzle, 0, 1, 2);
  await page.getByTestId("puzzle-restart").click();
  await reload(page);
  await expectGrid(page, puzzle.givens);
  await page.getByTestId("puzzle-undo").click();
  await expectGrid(page, grid);
});

test("a grid that release 0.1 left in the browser is taken up", async ({ page, player }) => {
  const puzzle = await player.nextPuzzle("sudoku");
  const grid = puzzle.givens.replace(".", "5");
  await page.goto("/play");
  const name = `solveonce:progress:${player.id}:${puzzle.id}:grid`;
  await page.evaluate(([name, value]) => localStorage.setItem(name, value), [name, grid + " 0".repeat(81)]);
  await visit(page, `/puzzles/${puzzle.id}`);
  await expectGrid(page, grid);
  await expectSaved(player, puzzle, grid);
});

test("a paid hint is there after a reload, and on a second device", async ({ page, player, newDevice }) => {
  const puzzle = await openPuzzle(player);
  await page.getByTestId("puzzle-hint").click();
  await expect(page.getByTestId("puzzle-points")).toHaveText("9 points");
  const hint = page.getByTestId("puzzle-message").locator('[data-tone="hint"]');
  const words = await hint.innerText();

  await reload(page);
  await expect(hint).toHaveText(words);
  const second = await newDevice(player);
  await visit(second, `/puzzles/${puzzle.id}`);
  await expect(second.getByTestId("puzzle-message")).toHaveText(words);
});

test("a hint that arrives after a reload is shown", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  await openPuzzle(player);
  await page.route(/\/hints$/, () => {}, { times: 1 });
  await Promise.all([page.waitForRequest(/\/hints$/), page.getByTestId("puzzle-hint").click()]);
  await reload(page);
  await expect(page.getByTestId("puzzle-points")).toHaveText("9 points", { timeout: 20_000 });
  await expect(page.getByTestId("puzzle-message").locator('[data-tone="hint"]')).toBeVisible();
});

test("Back after Skip says that the puzzle was skipped", async ({ page, player }) => {
  const skipped = await openPuzzle(player);
  await page.getByTestId("puzzle-skip").click();
  await expect(page).not.toHaveURL(`/puzzles/${skipped.id}`);
  await page.goBack();
  await expect(page.getByTestId("puzzle-skipped")).toBeVisible();
  await expect(page.getByTestId("puzzle-submit")).toHaveCount(0);

  await page.getByTestId("puzzle-next").click();
  await expect(page).toHaveURL(`/puzzles/${(await player.nextPuzzle()).id}`);
});

test("a Skip pressed offline does not delete the moves made after it", async ({ page, player, context, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  const puzzle = await openPuzzle(player, "sudoku");
  await context.setOffline(true);
  await page.getByTestId("puzzle-skip").click();
  const grid = await enter(page, puzzle, 0, 1, 2);
  await context.setOffline(false);
  await expectSaved(player, puzzle, grid);
  await reload(page);
  await expectGrid(page, grid);
  expect((await player.nextPuzzle("sudoku")).id).toBe(puzzle.id);
});

test("a Skip whose answer is lost does not delete the moves made after it", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  await blockEvents(page);
  const puzzle = await openPuzzle(player, "sudoku");
  const hasRun = await loseResponse(page, /\/skip$/, "hang");
  await page.getByTestId("puzzle-skip").click();
  await hasRun();
  const grid = await enter(page, puzzle, 0, 1);
  await expectSaved(player, puzzle, grid);

  await reload(page);
  await expectGrid(page, grid);
  await expect(page.getByTestId("puzzle-submit")).toBeVisible();
  expect((await player.nextPuzzle("sudoku")).id).toBe(puzzle.id);
});

test("a Skip is refused if another device has played on unseen", async ({ page, player, newDevice, consoleCheck }) => {
  consoleCheck.allowStatus(422);
  const puzzle = await openPuzzle(player, "sudoku");
  const second = await newDevice(player);
  await blockEvents(second);
  await visit(second, `/puzzles/${puzzle.id}`);
  const grid = await enter(page, puzzle, 0, 1);
  await expectSaved(player, puzzle, grid);

  await second.getByTestId("puzzle-skip").click();
  await expect(second.getByText(/was not skipped/).first()).toBeVisible();
  await expectGrid(second, grid);
  await second.getByTestId("puzzle-skip").click();
  await second.getByTestId("puzzle-skip-confirm").click();
  await expect(page.getByTestId("puzzle-skipped")).toBeVisible();
});

ownServerTest("the time runs from when the grid was sent, and a solve's time stays", async ({ page, player, server }) => {
  const puzzle = await player.nextPuzzle();
  await setClockAhead(server, 10 * 60_000);
  await visit(page, `/puzzles/${puzzle.id}`);
  const timer = page.getByTestId("puzzle-timer");
  await expect(timer).toHaveText(/10:\d\d/);
  await fillGrid(page, puzzle, solve(puzzle));
  await page.getByTestId("puzzle-submit").click();
  await expect(page.getByTestId("reward-claim")).toBeVisible();

  const { solved } = await player.get<{ solved: { seconds: number } }>(`/api/puzzles/${puzzle.id}`);
  await setClockAhead(server, 20 * 60_000);
  await reload(page);
  await expect(timer).toHaveText(`10:${String(solved.seconds - 600).padStart(2, "0")}`);
});

ownServerTest("a daily that was begun before midnight can be continued after it", async ({ page, player, server }) => {
  await visit(page, "/play");
  await page.getByTestId("play-daily-binary").click();
  await page.getByTestId("daily-start").click();
  const puzzle = await shownPuzzle(player);
  const grid = await enter(page, puzzle, 0);
  await expectSaved(player, puzzle, grid);

  await setClockAhead(server, 25 * 3600 * 1000);
  await follow(page, "/play");
  await expect(page.getByTestId("play-continue")).toHaveText([/^Daily Binary, \d+ \w+ \d{4}$/]);
  await page.getByTestId("play-continue").click();
  await expectGrid(page, grid);
});
