// From choosing a puzzle to claiming its points.

import type { Page } from "@playwright/test";
import { expect, reload, test, visit } from "../support";
import { cell, drag, emptyCells, KINDS, openPuzzle, press, readGrid, revealHint, shownPuzzle } from "../support/board";
import { holdBack } from "../support/mishaps";
import { fillGrid, type Puzzle, solve, wrongAnswer } from "../support/solve";

async function solveByPointer(page: Page, puzzle: Puzzle, hasTouch: boolean): Promise<void> {
  const answer = solve(puzzle);
  if (puzzle.kind === "nonogram") {
    for (let start = 0; start < answer.length; start += puzzle.size) {
      for (const run of answer.slice(start, start + puzzle.size).matchAll(/1+/g)) {
        const first = start + run.index;
        await drag(page, [first, first + run[0].length - 1], hasTouch ? "touch" : "left");
      }
    }
    return;
  }
  for (const index of emptyCells(puzzle)) {
    await press(cell(page, index), hasTouch);
    if (puzzle.kind === "sudoku") await press(page.getByTestId(`pad-${answer[index]}`), hasTouch);
    else if (answer[index] === "1") await press(cell(page, index), hasTouch);
  }
}

async function tabTo(page: Page, testId: string): Promise<void> {
  const isFocused = () => page.getByTestId(testId).evaluate((target) => target === document.activeElement);
  for (let presses = 0; presses < 40 && !(await isFocused()); presses++) await page.keyboard.press("Tab");
  await expect(page.getByTestId(testId)).toBeFocused();
}

for (const kind of KINDS) {
  test(`a ${kind} is chosen, solved by pointer and claimed`, { tag: "@phone" }, async ({ page, player, hasTouch }) => {
    await visit(page, "/play");
    await press(page.getByTestId(`play-${kind}-easy`), hasTouch);
    const puzzle = await shownPuzzle(player);
    await solveByPointer(page, puzzle, hasTouch);
    await expect(page.getByTestId("puzzle-message")).toHaveText("Every rule holds. Submit it!");

    await press(page.getByTestId("puzzle-submit"), hasTouch);
    await press(page.getByTestId("reward-claim"), hasTouch);
    await expect(page.getByTestId("reward-claimed")).toHaveText("10 points claimed");
    await expect(page.getByTestId("balance")).toContainText("10");
    await expect(page.getByTestId("reward-flow")).toHaveAttribute("href", /^\/flow\?key=claim_\w+/);

    await press(page.getByTestId("puzzle-next"), hasTouch);
    await expect(page.getByTestId("puzzle-submit")).toBeVisible();
    const next = await shownPuzzle(player);
    expect(next.id).not.toBe(puzzle.id);
    expect(next).toMatchObject({ kind, difficulty: "easy", givens: await readGrid(page) });
  });

  test(`an expert ${kind} is solved and claimed by keyboard alone`, async ({ page, player }) => {
    const puzzle = await openPuzzle(player, kind, "expert");
    const answer = solve(puzzle);
    await tabTo(page, "cell-0");
    for (const [index, digit] of [...answer].entries()) {
      await page.keyboard.press(digit);
      const atEnd = (index + 1) % puzzle.size === 0;
      for (const key of atEnd ? ["Home", "ArrowDown"] : ["ArrowRight"]) await page.keyboard.press(key);
    }
    expect(await readGrid(page)).toBe(answer);

    await tabTo(page, "puzzle-submit");
    await page.keyboard.press("Enter");
    await expect(page.getByTestId("reward-claim")).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(page.getByTestId("puzzle-next")).toBeFocused();
    expect((await player.me()).balance).toBe(100);
  });
}

test("a reload shows an unclaimed reward to claim, and a claimed one as claimed", async ({ page, player }) => {
  const puzzle = await openPuzzle(player);
  await fillGrid(page, puzzle, solve(puzzle));
  await page.getByTestId("puzzle-submit").dblclick();
  await expect(page.getByTestId("reward-claim")).toBeVisible();

  await reload(page);
  await cell(page, emptyCells(puzzle)[0]).click();
  expect(await readGrid(page)).toBe(solve(puzzle));
  await page.getByTestId("reward-claim").dblclick();
  await expect(page.getByTestId("request-status")).toHaveAttribute("data-state", "COMPLETED");

  await reload(page);
  await expect(page.getByTestId("reward-claimed")).toBeVisible();
  await expect(page.getByTestId("reward-claim")).toHaveCount(0);
  expect((await player.me()).balance).toBe(10);
});

test("a wrong answer says what to look at, and twice is one attempt", async ({ page, player }) => {
  const puzzle = await openPuzzle(player);
  const [message, submit] = [page.getByTestId("puzzle-message"), page.getByTestId("puzzle-submit")];
  await submit.click();
  await expect(message).toHaveText("Not yet: 14 cells are still empty.");

  await fillGrid(page, puzzle, wrongAnswer(puzzle));
  for (let times = 0; times < 2; times++) {
    await Promise.all([page.waitForResponse("**/submissions"), submit.click()]);
    await expect(page.getByTestId("request-status")).toHaveAttribute("data-state", "COMPLETED");
    await expect(message).toHaveText(/^Attempt 1 is not right\. .*(row|column) \d/);
  }
  await expect(page.getByTestId("puzzle-undo")).toBeEnabled();
});

test("an answer sent offline is accepted later", { tag: "@phone" }, async ({ page, player, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  const puzzle = await openPuzzle(player);
  await page.context().setOffline(true);
  await fillGrid(page, puzzle, solve(puzzle));
  await page.getByTestId("puzzle-submit").click();
  await expect(page.getByTestId("request-status")).toHaveText("Waiting for a connection");
  await expect(page.getByTestId("request-status")).toBeInViewport();

  await page.context().setOffline(false);
  await expect(page.getByTestId("request-status")).toHaveText("Easy Binary solved: 10 points to claim");
  await expect(page.getByTestId("reward-claim")).toBeVisible();
});

test("an answer that is on its way counts, whatever is done to the grid", async ({ page, player }) => {
  const puzzle = await openPuzzle(player);
  const release = await holdBack(page, /\/submissions$/);
  await fillGrid(page, puzzle, solve(puzzle));
  await page.getByTestId("puzzle-submit").click();
  await page.getByTestId("puzzle-restart").click();

  release();
  await expect(page.getByTestId("reward-claim")).toBeVisible();
  expect(await readGrid(page)).toBe(solve(puzzle));
});

test("a hint explains a deduction or points to a mistake, and costs once", async ({ page, player }) => {
  const puzzle = await openPuzzle(player);
  const [message, points] = [page.getByTestId("puzzle-message"), page.getByTestId("puzzle-points")];
  const marked = page.getByRole("gridcell", { name: "marked" });
  await revealHint(page);
  for (let step = 0; step < 3; step++) await page.getByTestId("puzzle-hint").click();
  await expect(marked).toBeFocused();
  await expect(message).toHaveText(/So row \d, column \d is a [01]\.$/);
  await expect(points).toHaveText("9 points");
  const index = Number((await marked.getAttribute("data-testid"))?.replace("cell-", ""));
  const right = solve(puzzle)[index];
  await page.keyboard.press(right);
  await expect(marked).toHaveCount(0);

  const other = emptyCells(puzzle).filter((empty) => empty !== index)[0];
  await cell(page, other).press(solve(puzzle)[other] === "0" ? "1" : "0");
  await revealHint(page);
  await expect(message).toHaveText(/^There is a mistake in row \d, column \d\. The hint found no other\.$/);
  await expect(marked).toHaveAttribute("data-testid", `cell-${other}`);
  await expect(points).toHaveText("8 points");
});

test("skipping gives another puzzle, and asks first if there is work to lose", async ({ page, player }) => {
  const first = await openPuzzle(player);
  await page.getByTestId("puzzle-skip").click();
  await expect(page).not.toHaveURL(`/puzzles/${first.id}`);
  await expect.poll(() => readGrid(page)).toBe((await player.nextPuzzle()).givens);

  const second = await shownPuzzle(player);
  await cell(page, emptyCells(second)[0]).click();
  await page.getByTestId("puzzle-skip").click();
  await page.getByRole("button", { name: "Keep playing" }).click();
  expect((await player.nextPuzzle()).id).toBe(second.id);
  await page.getByTestId("puzzle-skip").click();
  await page.getByTestId("puzzle-skip-confirm").click();
  await expect(page).not.toHaveURL(`/puzzles/${second.id}`);
});

test("the home of the game shows how today's puzzles and the others stand", async ({ page, player }) => {
  const open = await player.nextPuzzle("sudoku", "hard");
  const daily = page.getByTestId("play-daily-binary");
  await visit(page, "/play");
  await daily.click();
  await page.getByTestId("daily-start").click();
  const puzzle = await shownPuzzle(player);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Daily Binary");
  await expect(page.getByTestId("puzzle-skip")).toHaveCount(0);
  await cell(page, emptyCells(puzzle)[0]).click();
  await page.goBack();
  await expect(daily).toContainText("In progress");

  await player.send("POST", `/api/puzzles/${puzzle.id}/submissions`, { answer: solve(puzzle) });
  await reload(page);
  await expect(daily).toContainText("Solved");
  await expect(page.getByTestId("play-continue")).toHaveText(["Hard Sudoku"]);
  await page.getByTestId("play-continue").click();
  await expect(page).toHaveURL(`/puzzles/${open.id}`);
});

test("a puzzle that cannot be opened says so", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  consoleCheck.allowStatus(404);
  for (const id of ["no-such-puzzle", "not_an_id"]) {
    expect((await player.page.goto(`/puzzles/${id}`))?.status()).toBe(404);
  }
  await visit(page, "/play");
  await page.context().setOffline(true);
  await page.getByTestId("play-binary-easy").click();
  await expect(page.getByRole("alert")).toContainText("Check your connection", { timeout: 30_000 });
});

test.describe("before the page is live", () => {
  test.use({ javaScriptEnabled: false });

  test("a new puzzle opens with its whole grid", async ({ page, player }) => {
    await page.goto("/play");
    await page.getByTestId("play-sudoku-medium").click();
    await expect(page).toHaveURL(`/puzzles/${(await player.nextPuzzle("sudoku", "medium")).id}`);
    await expect(page.getByRole("gridcell")).toHaveCount(81);
    await expect(page.getByTestId("puzzle-submit")).toBeDisabled();
  });
});
