// What a player does on a board before the wasm has arrived is shown at once, and played once the board is live.

import type { Page } from "@playwright/test";
import { expect, hydrated, leaveOffline, test } from "../support";
import { cell, drag, emptyCells, middleOf, openPuzzle, press, readGrid } from "../support/board";
import { holdBack } from "../support/mishaps";
import type { Puzzle } from "../support/solve";

/** Opens a puzzle without its wasm. The returned function lets that through, and waits until the page is live. */
async function openEarly(page: Page, id: string): Promise<() => Promise<void>> {
  const release = await holdBack(page, /\.wasm$/);
  await page.goto(`/puzzles/${id}`);
  return () => {
    release();
    return hydrated(page);
  };
}

async function expectGrid(page: Page, puzzle: Puzzle, written: Record<number, string>): Promise<void> {
  await expect.poll(() => readGrid(page)).toBe([...puzzle.givens].map((given, index) => written[index] ?? given).join(""));
  await expect(page.locator("[data-early], [data-early-cursor]")).toHaveCount(0);
}

test("a Sudoku takes cells, digits and tools in order", { tag: "@phone" }, async ({ page, player, hasTouch }) => {
  const puzzle = await player.nextPuzzle("sudoku");
  const [first, second, third] = emptyCells(puzzle);
  const goLive = await openEarly(page, puzzle.id);
  await press(cell(page, first), hasTouch);
  await press(page.getByTestId("pad-5"), hasTouch);
  await expect(cell(page, first)).toHaveAttribute("data-early", "5");
  await press(cell(page, second), hasTouch);
  await page.keyboard.press("7");
  await press(cell(page, third), hasTouch);
  await press(page.getByTestId("puzzle-notes"), hasTouch);
  await press(page.getByTestId("pad-2"), hasTouch);

  await goLive();
  await expectGrid(page, puzzle, { [first]: "5", [second]: "7" });
  await page.keyboard.press("3");
  await expect(cell(page, third)).toHaveAccessibleName(/^notes 2 3,/);
});

test("a Binary takes each press once, on top of the browser's saved grid", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  await page.route(/\/api\/puzzles\/[^/]+\/progress$/, (route) => route.abort());
  const puzzle = await openPuzzle(player);
  const [untouched, pressedAgain, pressedTwice, typed] = emptyCells(puzzle);
  for (const index of [untouched, pressedAgain]) await cell(page, index).click();
  await expectGrid(page, puzzle, { [untouched]: "0", [pressedAgain]: "0" });
  await leaveOffline(page);

  const goLive = await openEarly(page, puzzle.id);
  expect(await readGrid(page), "the grid that the server holds").toBe(puzzle.givens);
  await cell(page, pressedAgain).click();
  await expect(cell(page, pressedAgain)).toHaveAttribute("data-early", "•");
  await cell(page, pressedTwice).dblclick();
  await cell(page, typed).press("Space");

  await goLive();
  await expectGrid(page, puzzle, { [untouched]: "0", [pressedAgain]: "1", [pressedTwice]: "1", [typed]: "0" });
});

test("a Nonogram takes drags, a change of brush and arrow keys", { tag: "@phone" }, async ({ page, player, hasTouch }) => {
  const puzzle = await player.nextPuzzle("nonogram");
  const { size } = puzzle;
  const goLive = await openEarly(page, puzzle.id);
  await drag(page, [0, 1, 2], hasTouch ? "touch" : "left");
  await press(page.getByTestId("puzzle-cross"), hasTouch);
  await press(cell(page, size), hasTouch);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("1");

  await goLive();
  await expectGrid(page, puzzle, { 0: "1", 1: "1", 2: "1", [size]: "0", [2 * size]: "1" });
});

for (const kind of ["sudoku", "binary", "nonogram"] as const) {
  test(`a ${kind} keeps its input through reloads, and plays it once`, { tag: "@phone" }, async ({ page, player, hasTouch, consoleCheck }) => {
    consoleCheck.allowNetworkErrors();
    const puzzle = await player.nextPuzzle(kind);
    const [first, second, third] = emptyCells(puzzle);
    const goLive = await openEarly(page, puzzle.id);
    await press(cell(page, first), hasTouch);
    if (kind === "sudoku") await press(page.getByTestId("pad-1"), hasTouch);
    if (kind === "binary") await press(cell(page, first), hasTouch);
    if (kind === "nonogram") await drag(page, [second, third], hasTouch ? "touch" : "left");
    await page.reload();
    await expect(cell(page, first)).toHaveAttribute("data-early", kind === "sudoku" ? "1" : "•");
    if (kind !== "nonogram") {
      await cell(page, second).press("1");
      await cell(page, third).press("1");
    }
    await page.reload();

    await goLive();
    const written = { [first]: "1", [second]: "1", [third]: "1" };
    await expectGrid(page, puzzle, written);
    await page.reload();
    await hydrated(page);
    await expectGrid(page, puzzle, written);
  });
}

test("input waits for a player who goes to another page and comes back", { tag: "@phone" }, async ({ page, player, hasTouch, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  const puzzle = await player.nextPuzzle("binary");
  const [first] = emptyCells(puzzle);
  const goLive = await openEarly(page, puzzle.id);
  await press(cell(page, first), hasTouch);
  await press(page.getByRole("link", { name: "Play", exact: true }), hasTouch);
  await page.waitForURL("**/play");
  await goLive();

  await press(page.getByTestId("play-continue"), hasTouch);
  await expect(cell(page, first)).toHaveAccessibleName(/^0,/);
  await expectGrid(page, puzzle, { [first]: "0" });
  await page.reload();
  await hydrated(page);
  await expectGrid(page, puzzle, { [first]: "0" });
});

test("a page that Back restores does not play what a later visit has played", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  const puzzle = await player.nextPuzzle("binary");
  const goLive = await openEarly(page, puzzle.id);
  await cell(page, emptyCells(puzzle)[0]).click();
  // Chromium does not keep these pages for Back, as Safari does. So the test acts that out.
  const reloaded = page.waitForEvent("domcontentloaded");
  await page.evaluate(() => {
    dispatchEvent(new PageTransitionEvent("pagehide", { persisted: true }));
    sessionStorage.clear();
    dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
  });
  await reloaded;
  await expect(page.locator("[data-early]")).toHaveCount(0);
  await goLive();
  await expectGrid(page, puzzle, {});
});

test("waiting input is not played on a grid that has moved on", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  const puzzle = await player.nextPuzzle("binary");
  const [first, second] = emptyCells(puzzle);
  const goLive = await openEarly(page, puzzle.id);
  await cell(page, first).click();
  await page.goto("about:blank");
  const grid = `${puzzle.givens.slice(0, second)}1${puzzle.givens.slice(second + 1)}`;
  await player.send("PUT", `/api/puzzles/${puzzle.id}/progress`, { grid, version: 1, based_on: 0, device: "tablet" });

  await page.goto(`/puzzles/${puzzle.id}`);
  await expect(page.locator("[data-early]")).toHaveCount(0);
  await goLive();
  await expectGrid(page, puzzle, { [second]: "1" });
});

test("a drag goes on while the board comes to life", async ({ page, player }) => {
  const puzzle = await player.nextPuzzle("nonogram");
  const goLive = await openEarly(page, puzzle.id);
  const [start, end] = [await middleOf(page, 0), await middleOf(page, 2)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await goLive();
  await page.mouse.move(end.x, end.y);
  await page.mouse.up();
  await expectGrid(page, puzzle, { 0: "1", 1: "1", 2: "1" });
});

test("keys on a daily's cover do not reach its grid", async ({ page, player }) => {
  // Reading one of today's dailies starts it, so the Nonogram's id comes from another's.
  const { id } = await player.get<Puzzle>("/api/puzzles/daily?kind=binary");
  const goLive = await openEarly(page, id.replace("binary", "nonogram"));
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("1");
  await goLive();
  await page.getByTestId("daily-start").click();
  await expect(cell(page, 0)).toHaveAccessibleName(/^empty,/);
});
