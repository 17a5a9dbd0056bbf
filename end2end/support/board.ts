// Opening a puzzle, and reading and pressing its grid as a player does.

import { expect, type Locator, type Page } from "@playwright/test";
import { visit } from "./page";
import type { Player } from "./player";
import type { Puzzle } from "./solve";

export const KINDS = ["binary", "sudoku", "nonogram"] as const;

export async function openPuzzle(player: Player, kind = "binary", difficulty = "easy"): Promise<Puzzle> {
  const puzzle = await player.nextPuzzle(kind, difficulty);
  await visit(player.page, `/puzzles/${puzzle.id}`);
  return puzzle;
}

/** The puzzle whose page is open, once its grid is there. */
export async function shownPuzzle(player: Player): Promise<Puzzle> {
  await player.page.getByRole("grid").waitFor();
  return player.get(`/api${new URL(player.page.url()).pathname}`);
}

export function cell(page: Page, index: number): Locator {
  return page.getByTestId(`cell-${index}`);
}

export function emptyCells(puzzle: Puzzle): number[] {
  return [...puzzle.givens].flatMap((given, index) => (given === "." ? [index] : []));
}

/** The grid as a screen reader has it, spelled as the API does. */
export async function readGrid(page: Page): Promise<string> {
  const labels = await page.getByRole("gridcell").evaluateAll((cells) => cells.map((cell) => cell.ariaLabel ?? ""));
  const painted: Record<string, string> = { filled: "1", "crossed out": "0" };
  return labels.map((label) => /^\d/.exec(label)?.[0] ?? painted[label.split(",")[0]] ?? ".").join("");
}

/** Taps on a touch screen, and clicks elsewhere. */
export async function press(target: Locator, hasTouch: boolean): Promise<void> {
  await (hasTouch ? target.tap() : target.click());
}

export function middleOf(page: Page, index: number): Promise<{ x: number; y: number }> {
  return cell(page, index).evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  });
}

/** Drags through the middles of `cells`, with a finger or a mouse button. */
export async function drag(page: Page, cells: number[], by: "touch" | "left" | "right"): Promise<void> {
  await cell(page, cells[0]).scrollIntoViewIfNeeded();
  const [start, ...rest] = await Promise.all(cells.map((index) => middleOf(page, index)));
  if (by === "touch") {
    const screen = await page.context().newCDPSession(page);
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [start] });
    for (const point of rest) await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [point] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await screen.detach();
  } else {
    await page.mouse.move(start.x, start.y);
    await page.mouse.down({ button: by });
    for (const { x, y } of rest) await page.mouse.move(x, y);
    await page.mouse.up({ button: by });
  }
}

/** Buys a hint, and steps through it to its answer. */
export async function revealHint(page: Page): Promise<void> {
  const hint = page.getByTestId("puzzle-hint");
  await Promise.all([page.waitForResponse("**/hints"), hint.click()]);
  await expect(hint).toContainText("free");
  await expect(page.getByTestId("request-status").first()).toHaveAttribute("data-state", "COMPLETED");
  while (!(await hint.textContent())?.startsWith("Again")) await hint.click();
}
