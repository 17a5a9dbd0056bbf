// The puzzle page on small screens, and on paper.

import type { Page } from "@playwright/test";
import { expect, test } from "../support";
import { cell, KINDS, openPuzzle } from "../support/board";

const SCREENS = [[360, 560], [375, 553], [390, 664], [360, 720], [568, 320], [750, 342], [768, 1024], [1024, 640]];

/** As long as any step of a hint may be. */
const LONGEST_STEP =
  "Hidden triple: in the bottom right box, 4, 6 and 8 fit only in the highlighted cells, so those hold nothing else at all there.";

/** The cells, clues, controls and words that are off the screen, too small to press or under something else. */
function outOfReach(page: Page): Promise<string[]> {
  return page.locator(".puzzle :is(.cell, .clue, .button, .board-message p):visible").evaluateAll((elements) =>
    elements
      .filter((element) => {
        const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
        const points = [[left + width / 2, top + 2], [left + width / 2, bottom - 2], [left + 2, top + height / 2], [right - 2, top + height / 2]];
        const isCovered = points.some(([x, y]) => !element.contains(document.elementFromPoint(x, y)));
        return isCovered || width < (element.matches(".button") ? 24 : 16);
      })
      .slice(0, 5)
      .map((element) => element.getAttribute("data-testid") ?? element.outerHTML.slice(0, 80)),
  );
}

/** Misspells what Safari 15 does not know, so that Chromium ignores it too and takes the fallbacks. */
async function withoutContainerUnits(page: Page): Promise<void> {
  await page.route("**/main.css", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace(/container-type|(?<=\d)cq/g, "unknown") });
  });
}

const CASES = [...KINDS.map((kind) => [kind, ""]), ["sudoku", " without container units"], ["nonogram", " without container units"]];

for (const [kind, asInSafari15] of CASES) {
  test(`the largest ${kind} and its controls fit every screen${asInSafari15}, with a long hint`, { tag: "@only-phone" }, async ({ page, player }) => {
    if (asInSafari15) await withoutContainerUnits(page);
    await openPuzzle(player, kind, "expert");
    await page.route("**/hints", async (route) => {
      const response = await route.fetch();
      const json = (await response.json()) as { hint: { steps: { text: string }[] } };
      json.hint.steps[1].text = LONGEST_STEP;
      await route.fulfill({ response, json });
    });
    const [hint, message] = [page.getByTestId("puzzle-hint"), page.getByTestId("puzzle-message")];
    await Promise.all([page.waitForResponse("**/hints"), hint.tap()]);
    await expect(page.getByTestId("request-status")).toHaveAttribute("data-state", "COMPLETED");
    await hint.click();
    await expect(message).toHaveText(LONGEST_STEP);

    for (const [width, height] of SCREENS) {
      await page.setViewportSize({ width, height });
      await expect.poll(() => outOfReach(page), { message: `${width} × ${height}` }).toEqual([]);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${kind}${asInSafari15}-${width}x${height}.png`, scale: "css" });
      if (width > 1000) continue;
      expect(await page.evaluate(() => document.documentElement.scrollHeight - innerHeight)).toBeLessThanOrEqual(0);
      const lines = await message.locator("p").evaluate((p) => p.clientHeight / parseFloat(getComputedStyle(p).lineHeight));
      if (height > width) expect(Math.round(lines), `lines at ${width}`).toBeLessThanOrEqual(3);
    }
  });
}

test("without the bars, the rules and the way out are a tap away", { tag: "@only-phone" }, async ({ page, player }) => {
  await page.setViewportSize({ width: 360, height: 560 });
  await openPuzzle(player, "sudoku");
  await page.getByTestId("puzzle-rules").tap();
  await expect(page.getByRole("dialog").getByText("holds every digit once")).toBeInViewport();
  await page.getByTestId("dialog-close").tap();
  await page.getByRole("link", { name: "Leave the puzzle" }).tap();
  await expect(page.getByRole("link", { name: "Leaderboard" })).toBeInViewport();
});

test("a printed puzzle has its givens and rules, and none of the play", async ({ page, player }) => {
  const puzzle = await openPuzzle(player, "sudoku");
  const written = cell(page, puzzle.givens.indexOf("."));
  await written.press("5");
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await expect(page.locator(":is(a, button, .timer):visible")).toHaveCount(0);
  await expect(written.getByText("5")).toBeHidden();
  await expect(cell(page, puzzle.givens.search(/\d/)).locator(".digit")).toHaveCSS("color", "rgb(0, 0, 0)");
  await expect(page.getByText("holds every digit once")).toBeVisible();
  const [grid, rules] = await Promise.all([page.getByRole("grid").boundingBox(), page.locator(".puzzle-rules").boundingBox()]);
  expect(grid && grid.y + grid.height).toBeLessThan(rules?.y ?? 0);
});
