// Zooming, selecting and typing on the board.

import type { Page } from "@playwright/test";
import { expect, test } from "../support";
import { cell, drag, emptyCells, middleOf, openPuzzle, readGrid } from "../support/board";
import { fillGrid, solve } from "../support/solve";

type Point = { x: number; y: number };

async function touchScreen(page: Page) {
  const session = await page.context().newCDPSession(page);
  return (type: "touchStart" | "touchMove" | "touchEnd", ...touchPoints: Point[]) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
}

async function cellWidth(page: Page): Promise<number> {
  return (await cell(page, 0).boundingBox())?.width ?? 0;
}

test("a pinch zooms and pans the grid, paints nothing and keeps Redo", { tag: "@only-phone" }, async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "nonogram", "expert");
  await cell(page, 0).tap();
  await page.getByTestId("puzzle-undo").tap();
  const [touch, width] = [await touchScreen(page), await cellWidth(page)];
  const [left, right, farLeft, farRight] = await Promise.all([110, 114, 108, 116].map((index) => middleOf(page, index)));

  await touch("touchStart", left);
  await expect(cell(page, 110)).toHaveAccessibleName(/^filled/);
  await touch("touchStart", left, right);
  await touch("touchMove", farLeft, farRight);
  await expect.poll(() => cellWidth(page)).toBeGreaterThan(1.9 * width);
  const before = await middleOf(page, 112);
  await touch("touchMove", { ...farLeft, y: farLeft.y - 50 }, { ...farRight, y: farRight.y - 50 });
  await expect.poll(async () => before.y - (await middleOf(page, 112)).y).toBeGreaterThan(40);
  await touch("touchEnd");

  expect(await readGrid(page)).toBe(puzzle.givens);
  await expect(page.getByRole("rowheader").nth(7)).toBeInViewport();
  await expect(page.getByTestId("puzzle-submit")).toBeInViewport({ ratio: 1 });
  await page.getByTestId("puzzle-redo").tap();
  await expect(cell(page, 0)).toHaveAccessibleName(/^filled/);
});

test("Move pans with one finger, and Zoom shows the whole grid again", { tag: "@only-phone" }, async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "nonogram", "expert");
  await page.getByTestId("puzzle-move").tap();
  await expect(cell(page, 224)).not.toBeInViewport();
  const before = await middleOf(page, 64);
  await drag(page, [64, 48, 32], "touch");
  await expect.poll(async () => before.x - (await middleOf(page, 64)).x).toBeGreaterThan(50);
  expect(await readGrid(page)).toBe(puzzle.givens);
  await page.getByTestId("puzzle-zoom").tap();
  await expect(cell(page, 224)).toBeInViewport();
  await expect(page.getByTestId("puzzle-fill")).toHaveAttribute("aria-pressed", "true");
});

test("a tap near an edge paints one cell, and a drag shows its length", { tag: "@only-phone" }, async ({ page, player }) => {
  await openPuzzle(player, "nonogram", "expert");
  const [touch, width, { x, y }] = [await touchScreen(page), await cellWidth(page), await middleOf(page, 16)];
  await touch("touchStart", { x: x + width / 2 - 2, y });
  await touch("touchMove", { x: x + width / 2 + 5, y });
  await touch("touchEnd");
  await expect(page.getByRole("gridcell", { name: "filled" })).toHaveCount(1);

  await touch("touchStart", await middleOf(page, 61));
  await touch("touchMove", await middleOf(page, 67));
  await expect(cell(page, 67)).toHaveAttribute("data-length", "7");
  await touch("touchEnd");
  await expect(page.locator("[data-length]")).toHaveCount(0);
  await expect(page.getByRole("gridcell", { name: "filled" })).toHaveCount(8);
});

test("several Sudoku cells are selected, pencilled and erased together", { tag: "@phone" }, async ({ page, player, hasTouch }) => {
  const puzzle = await openPuzzle(player, "sudoku", "expert");
  const row = [0, 1, 2, 3, 4, 5, 6, 7, 8];
  await drag(page, row, hasTouch ? "touch" : "left");
  await expect(page.getByRole("gridcell", { selected: true })).toHaveCount(9);
  await page.getByTestId("pad-4").click();
  await expect(page.getByRole("gridcell", { name: "notes 4," })).toHaveCount(emptyCells(puzzle).filter((at) => at < 9).length);
  await page.getByTestId("puzzle-erase").click();
  await expect(page.getByRole("gridcell", { name: "notes" })).toHaveCount(0);

  await cell(page, 40).click();
  await cell(page, 80).click({ modifiers: ["Control"] });
  await page.keyboard.press("Shift+ArrowUp");
  await expect(page.getByRole("gridcell", { selected: true })).toHaveCount(3);
  await page.keyboard.press("ArrowUp");
  await expect(page.getByRole("gridcell", { selected: true })).toHaveCount(1);
});

test("All notes pencils in exactly the digits that can go in each cell, as one move", async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "sudoku");
  await page.getByTestId("puzzle-candidates").click();
  const houses = (at: number) => [Math.floor(at / 9), 9 + (at % 9), 18 + Math.floor(at / 27) * 3 + Math.floor((at % 9) / 3)];
  for (const index of emptyCells(puzzle).slice(0, 10)) {
    const seen = [...puzzle.givens].filter((_, at) => houses(at).some((house) => houses(index).includes(house)));
    await expect(cell(page, index)).toHaveText([..."123456789"].filter((digit) => !seen.includes(digit)).join(""));
  }
  await page.keyboard.press("u");
  await expect(page.getByRole("gridcell", { name: "notes" })).toHaveCount(0);
});

test("digits work on a French keyboard and on the number pad", async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "sudoku");
  const target = cell(page, emptyCells(puzzle)[0]);
  await target.focus();
  for (const [key, name] of [
    [{ key: "é", code: "Digit2" }, /^2,/],
    [{ key: "3", code: "Digit3", shiftKey: true }, /^3,/],
    [{ key: "4", code: "Numpad4", modifierNumLock: true }, /^4,/],
    [{ key: "ArrowUp", code: "Numpad8" }, /^8,/],
    [{ key: "ArrowRight", code: "Numpad6", shiftKey: true }, /^notes 6,/],
    // Shift, as Windows reports it.
    [{ key: "ArrowDown", code: "Numpad2", modifierNumLock: true }, /^notes 2,/],
  ] as const) {
    await target.evaluate((element, key) => element.dispatchEvent(new KeyboardEvent("keydown", { ...key, bubbles: true })), key);
    await expect(target).toHaveAccessibleName(name);
    await page.keyboard.press("Delete");
  }
});

test("arrows work on arrival, and Enter submits a finished grid", async ({ page, player }) => {
  const puzzle = await openPuzzle(player);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  await expect(cell(page, 1)).toBeFocused();
  await fillGrid(page, puzzle, solve(puzzle));
  await page.keyboard.press("Enter");
  await expect(page.getByTestId("reward-claim")).toBeFocused();
});
