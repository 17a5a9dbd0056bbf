// Solves a puzzle from what the API tells a player, and types the answer into the page.

import type { Page } from "@playwright/test";

export interface Puzzle {
  id: string;
  kind: "binary" | "sudoku" | "nonogram";
  difficulty: "easy" | "medium" | "hard" | "expert";
  size: number;
  givens: string;
  rows?: number[][];
  columns?: number[][];
}

/** The puzzle's solution, row by row. */
export function solve(puzzle: Puzzle): string {
  const grid = [...puzzle.givens];
  const solved = puzzle.kind === "sudoku" ? searchCells(grid) : searchLines(puzzle, grid, lineOptions(puzzle));
  if (!solved) throw new Error(`puzzle ${puzzle.id} has no solution`);
  return solved.join("");
}

/** A well-formed answer with one wrong cell. */
export function wrongAnswer(puzzle: Puzzle): string {
  const digits = [...solve(puzzle)];
  const cell = puzzle.givens.indexOf(".");
  digits[cell] = digits[cell] !== "1" ? "1" : puzzle.kind === "sudoku" ? "2" : "0";
  return digits.join("");
}

/** Types `answer` into an untouched grid. Dots, and a nonogram's blanks, are left alone. */
export async function fillGrid(page: Page, puzzle: Puzzle, answer: string): Promise<void> {
  await page.locator("body[data-hydrated]").waitFor();
  for (const [index, digit] of [...answer].entries()) {
    const blank = digit === "." || (puzzle.kind === "nonogram" && digit === "0");
    if (puzzle.givens[index] === "." && !blank) await page.getByTestId(`cell-${index}`).press(digit);
  }
}

function searchCells(grid: string[]): string[] | undefined {
  const houses = (cell: number) => [Math.floor(cell / 9), 9 + (cell % 9), 18 + box(cell)];
  const box = (cell: number) => Math.floor(cell / 27) * 3 + Math.floor((cell % 9) / 3);
  const used = new Set(grid.flatMap((digit, cell) => houses(cell).map((house) => `${digit} ${house}`)));
  const fits = (cell: number, digit: string) => houses(cell).every((house) => !used.has(`${digit} ${house}`));
  const [tightest] = grid
    .flatMap((digit, cell) => (digit === "." ? [cell] : []))
    .map((cell) => ({ cell, digits: [..."123456789"].filter((digit) => fits(cell, digit)) }))
    .sort((a, b) => a.digits.length - b.digits.length);
  return tightest ? tryEach(grid, tightest.cell, tightest.digits, searchCells) : grid;
}

/** Every legal text of each row, then of each column. */
function lineOptions({ kind, size, rows = [], columns = [] }: Puzzle): string[][] {
  const texts = Array.from({ length: 2 ** size }, (_, bits) => bits.toString(2).padStart(size, "0"));
  if (kind === "binary") {
    const legal = texts.filter((text) => !/000|111/.test(text) && text.replace(/0/g, "").length === size / 2);
    return Array.from({ length: 2 * size }, () => legal);
  }
  return [...rows, ...columns].map((clue) => {
    const pattern = new RegExp(`^0*${clue.map((run) => `1{${run}}`).join("0+")}0*$`);
    return texts.filter((text) => pattern.test(text));
  });
}

function searchLines(puzzle: Puzzle, grid: string[], wider: string[][]): string[] | undefined {
  const { size } = puzzle;
  const cell = (line: number, at: number) => (line < size ? line * size + at : at * size + line - size);
  const options = [...wider];
  for (let before = ""; before !== grid.join(""); ) {
    before = grid.join("");
    for (const line of options.keys()) {
      const known = new RegExp(Array.from({ length: size }, (_, at) => grid[cell(line, at)]).join(""));
      const fitting = (options[line] = options[line].filter((text) => known.test(text)));
      if (fitting.length === 0) return undefined;
      [...fitting[0]].forEach((digit, at) => {
        if (fitting.every((text) => text[at] === digit)) grid[cell(line, at)] = digit;
      });
    }
  }
  const settled = options.flatMap((texts, line) => (texts.length === 1 ? [`${line < size} ${texts[0]}`] : []));
  if (puzzle.kind === "binary" && new Set(settled).size < settled.length) return undefined;
  const open = grid.indexOf(".");
  return open < 0 ? grid : tryEach(grid, open, ["0", "1"], (next) => searchLines(puzzle, next, options));
}

function tryEach(
  grid: string[],
  cell: number,
  digits: string[],
  search: (grid: string[]) => string[] | undefined,
): string[] | undefined {
  for (const digit of digits) {
    const solved = search(grid.map((other, index) => (index === cell ? digit : other)));
    if (solved) return solved;
  }
  return undefined;
}
