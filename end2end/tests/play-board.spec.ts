// The grid and its controls.

import type { Page } from "@playwright/test";
import { expect, layoutShifts, PASSWORD, reload, test, visit } from "../support";
import { expectAccessible } from "../support/axe";
import { cell, drag, emptyCells, KINDS, middleOf, openPuzzle, press, readGrid, revealHint } from "../support/board";
import { fillGrid, type Puzzle, solve } from "../support/solve";

async function firstRow(page: Page): Promise<string> {
  return (await readGrid(page)).slice(0, 8);
}

test("a Binary cell steps through its digits, and a typed digit is set", async ({ page, player }) => {
  const puzzle = await openPuzzle(player);
  const target = cell(page, emptyCells(puzzle)[0]);
  for (const text of ["0", "1", ""]) {
    await target.click();
    await expect(target).toHaveText(text);
  }
  await target.click({ button: "right" });
  await expect(target).toHaveText("1");
  for (const [key, text] of [["0", "0"], ["0", "0"], ["7", "0"], ["Space", "1"], ["Backspace", ""]]) {
    await page.keyboard.press(key);
    await expect(target).toHaveText(text);
  }

  const given = cell(page, puzzle.givens.indexOf("0"));
  await given.click();
  await page.keyboard.press("1");
  await expect(given).toHaveAccessibleName(/^0, given, row \d, column \d$/);
});

test("moves are undone and redone, and so is a restart", { tag: "@phone" }, async ({ page, player, hasTouch }) => {
  const puzzle = await openPuzzle(player);
  const tool = (name: string) => press(page.getByTestId(`puzzle-${name}`), hasTouch);
  const grids = [puzzle.givens];
  await expect(page.getByTestId("puzzle-undo")).toBeDisabled();
  for (const index of emptyCells(puzzle).slice(0, 2)) {
    await press(cell(page, index), hasTouch);
    grids.push(await readGrid(page));
  }
  expect(new Set(grids).size).toBe(3);
  for (const [name, grid] of [["undo", 1], ["redo", 2], ["restart", 0], ["undo", 2]] as const) {
    await tool(name);
    expect(await readGrid(page)).toBe(grids[grid]);
  }
  for (const [key, grid] of [["Control+z", 1], ["u", 0], ["Control+Shift+z", 1], ["r", 2]] as const) {
    await page.keyboard.press(key);
    expect(await readGrid(page)).toBe(grids[grid]);
  }
});

test("Sudoku's pad writes digits and pencil marks", { tag: "@phone" }, async ({ page, player, hasTouch }) => {
  const puzzle = await openPuzzle(player, "sudoku", "hard");
  const [first, second] = emptyCells(puzzle).map((index) => cell(page, index));
  const use = async (...ids: string[]) => {
    for (const id of ids) await press(page.getByTestId(id), hasTouch);
  };
  await press(first, hasTouch);
  await use("puzzle-notes", "pad-2", "pad-7", "pad-9", "pad-9", "puzzle-notes");
  await page.keyboard.press("Shift+Digit4");
  await expect(first).toHaveAccessibleName(/^notes 2 4 7,/);

  await press(second, hasTouch);
  await use("pad-7");
  await expect(second).toHaveText("7");
  await expect(first).toHaveAccessibleName(/^notes 2 4,/);
  await use("puzzle-erase");
  await expect(second).toHaveAccessibleName(/^empty,/);
  await page.keyboard.type("n35n");
  await expect(second).toHaveAccessibleName(/^notes 3 5,/);
});

test("a drag paints one line, spares crosses and is one move", { tag: "@phone" }, async ({ page, player, hasTouch }) => {
  await openPuzzle(player, "nonogram");
  const by = hasTouch ? "touch" : "left";
  await press(page.getByTestId("puzzle-cross"), hasTouch);
  await press(cell(page, 2), hasTouch);
  await press(page.getByTestId("puzzle-fill"), hasTouch);
  // Too far, back again, and off into the next row.
  await drag(page, [0, 6, 14], by);
  await expect.poll(() => readGrid(page)).toBe("11011".padEnd(100, "."));
  await drag(page, [4, 3], by);
  await expect.poll(() => firstRow(page)).toBe("110.....");
  await drag(page, [7, 27], by);
  await expect.poll(() => readGrid(page)).toBe("110....1.........1.........1".padEnd(100, "."));
  for (const row of ["110.....", "11011...", "..0....."]) {
    await press(page.getByTestId("puzzle-undo"), hasTouch);
    expect(await firstRow(page)).toBe(row);
  }
});

test("a pinch paints nothing", { tag: "@only-phone" }, async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "nonogram");
  const [first, second] = await Promise.all([0, 27].map((index) => middleOf(page, index)));
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [first] });
  await expect.poll(() => firstRow(page)).toBe("1.......");
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [first, second] });
  await expect.poll(() => readGrid(page)).toBe(puzzle.givens);
});

test("the right button and the keyboard cross out and extend", async ({ page, player }) => {
  await openPuzzle(player, "nonogram");
  await drag(page, [6, 7], "right");
  for (const key of ["Home", "Space", "Shift+ArrowRight", "Shift+ArrowRight", "ArrowRight", "x"]) {
    await page.keyboard.press(key);
  }
  expect(await firstRow(page)).toBe("1110..00");
});

test("a broken rule is marked at once, by shape and in words", async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "sudoku");
  const index = emptyCells(puzzle).find((at) => /\d/.test(puzzle.givens.substr(at - (at % 9), 9))) ?? 0;
  const digit = puzzle.givens.substr(index - (index % 9), 9).replaceAll(".", "")[0];
  await cell(page, index).press(digit);
  await expect(cell(page, index)).toHaveAccessibleName(/breaks a rule/);
  await expect(cell(page, index).getByText(digit)).toHaveCSS("text-decoration-style", "wavy");
  await expect(page.getByTestId("puzzle-message")).toContainText(`There is more than one ${digit} in`);
  await page.keyboard.press("Delete");
  await expect(page.getByRole("gridcell", { name: "breaks a rule" })).toHaveCount(0);
});

test("a nonogram's clue shows whether it is met or broken", async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "nonogram");
  const [clue, runs] = [page.getByRole("rowheader").first(), puzzle.rows?.[0].join(" ")];
  await expect(clue).toHaveAccessibleName(`${runs}, open`);
  await fillGrid(page, puzzle, solve(puzzle).slice(0, puzzle.size));
  await expect(clue).toHaveAccessibleName(`${runs}, met`);
  await cell(page, 0).focus();
  await page.keyboard.press("0");
  for (let step = 1; step < puzzle.size; step++) await page.keyboard.press("Shift+ArrowRight");
  await expect(clue).toHaveAccessibleName(`${runs}, broken`);
});

test("moves, pencil marks and time survive a reload and a new sign-in", async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "sudoku");
  const [noted, written] = [emptyCells(puzzle)[0], emptyCells(puzzle).at(-1) ?? 0];
  await cell(page, written).press("5");
  await cell(page, noted).press("Shift+Digit3");
  await expect(page.getByTestId("puzzle-timer")).toHaveText(/0:0[2-9]/);
  const grid = await readGrid(page);

  await reload(page);
  expect(await page.getByTestId("puzzle-timer").textContent()).not.toMatch(/0:0[01]/);
  expect(await readGrid(page)).toBe(grid);

  await page.context().clearCookies();
  await reload(page);
  await page.getByTestId("auth-name").fill(player.name);
  await page.getByTestId("auth-password").fill(PASSWORD);
  await page.getByTestId("auth-sign-in").click();
  await expect(cell(page, noted)).toHaveAccessibleName(/^notes 3,/);
  expect(await readGrid(page)).toBe(grid);
});

test("progress follows its player into another tab, and is shown to no other player", async ({ page, player, context }) => {
  const puzzle = await player.get<Puzzle>("/api/puzzles/daily?kind=binary");
  const [path, index, tab] = [`/puzzles/${puzzle.id}`, emptyCells(puzzle)[0], await context.newPage()];
  await visit(page, path);
  await visit(tab, path);
  await cell(page, index).press("1");
  await expect(cell(tab, index)).toHaveText("1");
  await tab.close();

  await page.goto("about:blank");
  await page.request.post("/api/auth/register", { data: { name: `${player.name}-2`, password: PASSWORD } });
  await visit(page, path);
  await page.getByTestId("daily-start").click();
  await expect.poll(() => readGrid(page)).toBe(puzzle.givens);
});

test("a puzzle is played to its claim where storage is blocked", async ({ page, player }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("blocked", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  });
  const puzzle = await openPuzzle(player);
  await fillGrid(page, puzzle, solve(puzzle));
  await page.getByTestId("puzzle-submit").click();
  await page.getByTestId("reward-claim").click();
  await expect(page.getByTestId("reward-claimed")).toBeVisible();
});

test("a move on the largest grid changes no other cell", async ({ page, player }) => {
  await openPuzzle(player, "nonogram", "expert");
  await cell(page, 112).focus();
  await expect(cell(page, 112)).toHaveAttribute("aria-selected", "true");
  const changed = await page.getByRole("grid").evaluateHandle((grid) => {
    const ids = new Set<string | undefined>();
    const note = ({ target }: MutationRecord) => {
      const element = target instanceof Element ? target : target.parentElement;
      if (!element?.closest(".clue")) ids.add(element?.closest("[data-testid]")?.id);
    };
    new MutationObserver((records) => records.forEach(note)).observe(grid, {
      subtree: true,
      attributes: true,
      childList: true,
      characterData: true,
    });
    return ids;
  });
  await page.keyboard.press("1");
  await expect(cell(page, 112)).toHaveAccessibleName(/^filled/);
  expect(await changed.evaluate((ids) => [...ids])).toEqual(["cell-112"]);
});

for (const kind of KINDS) {
  test(`the largest ${kind} fits, stays still and passes axe`, { tag: "@phone" }, async ({ page, player }) => {
    const puzzle = await openPuzzle(player, kind, "expert");
    await fillGrid(page, puzzle, "1".repeat(puzzle.size));
    await reload(page);
    await expect.poll(() => readGrid(page)).not.toBe(puzzle.givens);
    expect(await layoutShifts(page)).toBe(0);
    expect(await page.locator("html").evaluate((html) => html.scrollWidth > html.clientWidth)).toBe(false);

    await page.getByTestId("puzzle-restart").click();
    await revealHint(page);
    await expect(page.getByRole("gridcell", { name: "marked" }).first()).toBeFocused();
    await fillGrid(page, puzzle, "1".repeat(puzzle.size));
    await expectAccessible(page);
  });
}

test("a grid that trickles in is not painted in parts", { tag: "@only-phone" }, async ({ page, context, player }) => {
  await openPuzzle(player, "nonogram", "expert");
  // The assets are cached by now, so this slows the HTML alone.
  const network = await context.newCDPSession(page);
  await network.send("Network.enable");
  const slow = { offline: false, latency: 0, downloadThroughput: 4000, uploadThroughput: -1 };
  await network.send("Network.emulateNetworkConditions", slow);
  await reload(page);
  expect(await layoutShifts(page)).toBe(0);
});
