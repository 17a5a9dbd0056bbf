// The puzzle page on small screens, and on paper.

import type { Page } from "@playwright/test";
import { expect, ownServerTest, type Player, test, visit } from "../support";
import { cell, KINDS, openPuzzle, shownPuzzle } from "../support/board";
import { solve } from "../support/solve";

const SCREENS = [[360, 560], [375, 553], [390, 664], [360, 720], [568, 320], [750, 342], [768, 1024], [1024, 640]];

/** As long as any step of a hint may be. */
const LONGEST_STEP =
  "Hidden triple: in the bottom right box, 4, 6 and 8 fit only in the highlighted cells, so those hold nothing else at all there.";
/** As long as any picture's title is. */
const LONGEST_TITLE = "Fire extinguisher";

/** The cells, clues, controls and words that are off the screen, too small to press or under something else. */
function outOfReach(page: Page): Promise<string[]> {
  const parts = "main :is(.cell, .clue, .button, .board-message p, .reward h2, .reward p):visible";
  return page.locator(parts).evaluateAll((elements) =>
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

/** Checks that all of the page is in view on every screen. `SCREENSHOTS` names a folder for a picture of each. */
async function expectToFit(page: Page, name: string, alsoCheck?: (width: number, height: number) => Promise<void>): Promise<void> {
  for (const [width, height] of SCREENS) {
    const where = `${name} at ${width} × ${height}`;
    await page.setViewportSize({ width, height });
    await expect.poll(() => outOfReach(page), { message: where }).toEqual([]);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${width}x${height}.png`, scale: "css" });
    // The widest screen has the rules too, which may go on below it.
    if (width > 1000) continue;
    expect(await page.evaluate(() => document.documentElement.scrollHeight - innerHeight), where).toBeLessThanOrEqual(0);
    await alsoCheck?.(width, height);
  }
}

/** Solves the open nonogram, and checks its card before the claim and after it. */
async function expectSolvedToFit(player: Player, name: string): Promise<void> {
  const { page } = player;
  const puzzle = await shownPuzzle(player);
  await page.route(`**/api/puzzles/${puzzle.id}*`, async (route) => {
    const response = await route.fetch();
    const json = (await response.json()) as { solved: { picture: string } | null };
    if (json.solved) json.solved.picture = LONGEST_TITLE;
    await route.fulfill({ response, json });
  });
  await player.send("POST", `/api/puzzles/${puzzle.id}/submissions`, { answer: solve(puzzle) });
  await expect(page.getByTestId("puzzle-picture")).toHaveText(LONGEST_TITLE);
  await expectToFit(page, `${name}-solved`);
  await page.getByTestId("reward-claim").tap();
  await expect(page.getByTestId("reward-claimed")).toBeVisible();
  await expectToFit(page, `${name}-claimed`);
  await page.unrouteAll({ behavior: "ignoreErrors" });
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

    await expectToFit(page, kind + asInSafari15, async (width, height) => {
      const lines = await message.locator("p").evaluate((p) => p.clientHeight / parseFloat(getComputedStyle(p).lineHeight));
      if (height > width) expect(Math.round(lines), `lines at ${width}`).toBeLessThanOrEqual(3);
    });
  });
}

test("a daily fits every screen, from its cover to its claim", { tag: "@only-phone" }, async ({ page, player }) => {
  await visit(page, "/play");
  await page.getByTestId("play-daily-nonogram").tap();
  await expect(page.getByTestId("daily-start")).toBeVisible();
  await expectToFit(page, "daily-cover");
  await page.getByTestId("daily-start").tap();
  await expect(page.getByRole("grid")).toBeVisible();
  await expectToFit(page, "daily");
  await expectSolvedToFit(player, "daily");
});

ownServerTest("a round's puzzle fits every screen, also when it is solved too late", { tag: "@only-phone" }, async ({ page, player, server }) => {
  await server.run("make-host", player.name);
  const plan = { title: "Year 7 against Year 8: the spring contest", puzzles: [{ kind: "nonogram", difficulty: "expert" }], minutes: 20, hints: true };
  const { id } = await player.send<{ id: string }>("POST", "/api/host/rounds", plan);
  await visit(page, `/rounds/${id}`);
  await page.getByTestId("round-puzzle").tap();
  await expect(page.getByRole("grid")).toBeVisible();
  await expectToFit(page, "round", async (width) => {
    // The title may be cut short, but not the time at which the round ends.
    const cutOff = await page.getByTestId("puzzle-round").evaluate((link) => {
      const time = document.createRange();
      time.setStart(link.firstChild!, 0);
      time.setEnd(link.firstChild!, "Ends at 14:20".length);
      return time.getBoundingClientRect().right - link.parentElement!.getBoundingClientRect().right;
    });
    expect(cutOff, `at ${width}`).toBeLessThanOrEqual(0);
  });
  await player.send("POST", `/api/host/rounds/${id}/end`);
  await expectSolvedToFit(player, "round");
  await expect(page.getByTestId("round-late")).toBeVisible();
});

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
