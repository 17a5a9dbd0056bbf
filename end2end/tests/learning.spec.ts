// Hints, and the guided first puzzles.

import { expect, reload, test, visit } from "../support";
import { cell, emptyCells, KINDS, openPuzzle, press, revealHint, shownPuzzle } from "../support/board";
import { fillGrid, type Puzzle, solve } from "../support/solve";

test("a hint is one charge, shown in steps, and is listed on the profile", async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "sudoku", "medium");
  const [hint, message] = [page.getByTestId("puzzle-hint"), page.getByTestId("puzzle-message")];
  const [marked, points] = [page.getByRole("gridcell", { name: "marked" }), page.getByTestId("puzzle-points")];
  await expect(hint).toHaveText("Hint −3");
  await hint.click();
  await expect(message).toHaveText(/^Look at /);
  await expect(points).toHaveText("22 points");

  await reload(page);
  await expect(hint).toHaveText("Explain free");
  await hint.click();
  await expect(message).toHaveText(/^(Cross-hatching|Hidden single|Naked single): /);
  await expect(page.getByRole("gridcell", { name: "highlighted" }).first()).toBeVisible();
  await expect(marked).toHaveCount(0);
  await hint.click();
  await expect(marked).toBeFocused();

  const index = Number((await marked.getAttribute("id"))?.replace("cell-", ""));
  const digit = solve(puzzle)[index];
  await page.getByTestId("puzzle-notes").click();
  await page.getByTestId(`pad-${digit}`).click();
  await expect(cell(page, index)).toHaveAccessibleName(new RegExp(`^${digit},`));
  await expect(hint).toHaveText("Hint −2");
  await expect(points).toHaveText("22 points");

  await visit(page, "/profile");
  await expect(page.getByTestId("profile-techniques").getByRole("listitem")).toHaveText([/ × 1$/]);
});

test("after Undo or Restart, a hint that was paid for is free and the button says so", async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "sudoku", "expert");
  const [hint, points] = [page.getByTestId("puzzle-hint"), page.getByTestId("puzzle-points")];
  const answer = solve(puzzle);
  const followHint = async (price: string, pointsLeft: number) => {
    await expect(hint).toHaveText(`Hint ${price}`);
    await revealHint(page);
    await expect(points).toHaveText(`${pointsLeft} points`);
    const id = await page.getByRole("gridcell", { name: "marked" }).getAttribute("id");
    const index = Number(id?.replace("cell-", ""));
    await cell(page, index).press(answer[index]);
    return index;
  };
  const paidFor = [await followHint("−10", 90), await followHint("−10", 80)];
  await page.getByTestId("puzzle-undo").click();
  await expect(hint).toHaveText("Again free");

  // Neither the price nor the free hints give a new mistake away.
  await page.getByTestId("puzzle-restart").click();
  const mistake = emptyCells(puzzle).filter((index) => !paidFor.includes(index))[0];
  await cell(page, mistake).press(answer[mistake] === "1" ? "2" : "1");
  expect(new Set([await followHint("free", 80), await followHint("free", 80)])).toEqual(new Set(paidFor));
  expect(await followHint("−10", 70)).toBe(mistake);
});

test("a nonogram's hint is free until it is followed, and its title comes with the solve", async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "nonogram");
  await revealHint(page);
  await expect(page.getByTestId("puzzle-message")).toHaveText(/^So fill in /);
  const wanted = await page.getByRole("gridcell", { name: "marked" }).evaluateAll((cells) => cells.map(({ id }) => id));
  for (const id of wanted) {
    await expect(page.getByTestId("puzzle-hint")).toHaveText("Again free");
    await page.getByTestId(id).press("1");
  }
  await expect(page.getByTestId("puzzle-hint")).toHaveText("Hint −1");

  await fillGrid(page, puzzle, solve(puzzle));
  await expect(page.getByTestId("puzzle-message")).toHaveText("Every rule holds. Submit it!");
  await page.getByTestId("puzzle-zoom").click();
  await page.getByTestId("puzzle-submit").click();
  await expect(page.getByTestId("puzzle-picture")).toHaveText(/^[A-Z]/);
  await expect(cell(page, 0)).toBeInViewport();
});

for (const kind of KINDS) {
  test(`a new player is led through a first ${kind}`, { tag: "@only-phone" }, async ({ page, player, hasTouch }) => {
    await page.setViewportSize({ width: 360, height: 560 });
    await visit(page, "/play");
    await expect(page.getByTestId(`play-first-${kind}`)).toBeInViewport({ ratio: 1 });
    await press(page.getByTestId(`play-first-${kind}`), hasTouch);
    const answer = solve(await shownPuzzle(player));

    const ringed = page.getByRole("gridcell", { name: "marked" });
    for (let move = 0; move < 5; move++) {
      await expect(ringed.first()).toBeVisible();
      for (const index of await ringed.evaluateAll((cells) => cells.map(({ id }) => Number(id.slice(5))))) {
        await cell(page, index).tap();
        if (kind === "sudoku") await page.getByTestId(`pad-${answer[index]}`).tap();
        if (kind === "binary" && answer[index] === "1") await cell(page, index).tap();
      }
    }
    await page.getByTestId("puzzle-submit").tap();
    await page.getByTestId("reward-claim").tap();
    await expect(page.getByTestId("puzzle-next")).toBeInViewport({ ratio: 1 });
    await page.getByRole("link", { name: "All puzzles" }).tap();
    await expect(page.locator("[data-testid^=play-first]")).toHaveCount(2);
  });
}

test("after a daily, Next leads to the next unsolved daily", async ({ page, player }) => {
  for (const kind of ["sudoku", "binary"]) {
    const puzzle = await player.get<Puzzle>(`/api/puzzles/daily?kind=${kind}`);
    await player.send("POST", `/api/puzzles/${puzzle.id}/submissions`, { answer: solve(puzzle) });
  }
  await visit(page, "/play");
  await page.getByTestId("play-daily-binary").click();
  await page.getByTestId("reward-claim").click();
  await page.getByTestId("puzzle-next").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Daily Nonogram");
});
