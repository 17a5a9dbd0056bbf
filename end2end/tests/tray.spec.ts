// The tray never comes between a player and what they were about to press.

import type { Page } from "@playwright/test";
import { expect, test, visit } from "../support";
import { expectAccessible } from "../support/axe";
import { openPuzzle } from "../support/board";
import { statusIn } from "../support/mishaps";
import { fillGrid, wrongAnswer } from "../support/solve";

test.beforeEach(({ consoleCheck }) => consoleCheck.allowNetworkErrors());

/** The names of the page's controls that any part of the tray overlaps. */
function coveredControls(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const tray = document.querySelector(".tray-rows")?.getBoundingClientRect() ?? new DOMRect();
    const controls = [...document.querySelectorAll<HTMLElement>(":is(main, nav) :is(button, a, [role=gridcell], .badge)")];
    const isCovered = ({ left, right, top, bottom }: DOMRect) =>
      left < tray.right && right > tray.left && top < tray.bottom && bottom > tray.top;
    return controls.filter((control) => isCovered(control.getBoundingClientRect())).map((control) => control.outerHTML);
  });
}

test("a double tap on Submit cancels nothing, and the tray opens on a tap", { tag: "@only-phone" }, async ({
  page,
  context,
  player,
}) => {
  await page.setViewportSize({ width: 390, height: 664 });
  const puzzle = await openPuzzle(player);
  await context.setOffline(true);
  await fillGrid(page, puzzle, wrongAnswer(puzzle));
  const submit = page.getByTestId("puzzle-submit");
  await submit.scrollIntoViewIfNeeded();
  const place = await submit.boundingBox();
  await submit.tap();
  await expect(page.getByTestId("tray-row")).toBeInViewport();
  await submit.tap({ force: true });

  expect(await submit.boundingBox()).toEqual(place);
  await expect(statusIn(page, "PENDING")).toHaveText("Waiting for a connection");
  await expect(page.getByTestId("tray-cancel")).toBeHidden();
  await page.getByTestId("tray-toggle").tap();
  await expectAccessible(page);
  await page.getByTestId("tray-cancel").tap();
  await expect(page.getByTestId("tray-row")).toHaveCount(0);
});

test("the tray covers no control, whatever the screen", async ({ page, context, player }) => {
  const puzzle = await openPuzzle(player, "sudoku");
  await context.setOffline(true);
  await page.getByTestId("puzzle-hint").click();
  await fillGrid(page, puzzle, wrongAnswer(puzzle));
  await page.getByTestId("puzzle-submit").click();
  await expect(page.getByTestId("tray-row")).toHaveCount(2);

  for (const [width, height] of [[360, 640], [390, 664], [768, 1024], [1024, 768], [1280, 720], [1920, 1080]]) {
    await page.setViewportSize({ width, height });
    await page.evaluate(() => scrollTo(0, 0));
    await expect(page.locator("[data-headline]")).toBeInViewport();
    expect(await coveredControls(page), `at ${width} × ${height}`).toEqual([]);
  }
});

test("on a phone each outcome gets its turn in view", { tag: "@only-phone" }, async ({ page, player, newPlayer }) => {
  const askers = [await newPlayer("Ada " + player.name), await newPlayer("Bo " + player.name)];
  for (const asker of askers) await asker.befriend(player);
  await page.clock.install();
  await visit(page, "/friends");
  await page.clock.pauseAt(Date.now() + 60_000);
  for (const left of [1, 0]) {
    await page.getByTestId("friend-accept").first().tap();
    await expect(page.getByTestId("friend-accept")).toHaveCount(left);
  }
  await page.clock.runFor(1000);

  for (const { name } of askers) {
    await expect(page.getByTestId("tray-row").filter({ visible: true })).toContainText(`You and ${name} are now friends`);
    await page.clock.runFor(6000);
  }
  await expect(page.getByTestId("tray-row")).toHaveCount(0);
});
