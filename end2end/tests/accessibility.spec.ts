// Every page, empty and full, light and dark: axe finds nothing, nothing shifts and nothing sticks out.

import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, ownServerTest, submit, test, visit } from "../support";
import { expectCounted, start } from "../support/flow";
import { populate } from "../support/league";

const LISTS = ["/rewards", "/history", "/leaderboard", "/friends", "/flow", "/profile", "/host"];

async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["light", "dark"] as const) {
    // Without transitions, so that axe sees each colour as it ends up.
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const { violations } = await new AxeBuilder({ page }).analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(found, `${page.url()}, ${colorScheme}`).toEqual([]);
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect.soft(width, `the width of ${page.url()}`).toBeLessThanOrEqual(page.viewportSize()!.width);
}

async function expectGoodPage(page: Page, path: string): Promise<void> {
  await visit(page, path);
  const shifts = await page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: "layout-shift", buffered: true });
    return observer.takeRecords().length;
  });
  expect.soft(shifts, `layout shifts on ${path}`).toBe(0);
  await expectAccessible(page);
}

test.describe.configure({ timeout: 240_000 });

test("the pages before signing in", { tag: "@phone" }, async ({ page }) => {
  for (const path of ["/?error=wrong_password", "/reset?token=any"]) await expectGoodPage(page, path);
});

test("a new player's pages", async ({ player: { page }, consoleCheck }) => {
  consoleCheck.allowStatus(404);
  for (const path of [...LISTS, "/host?token=any", "/nowhere"]) await expectGoodPage(page, path);
});

test("the Flow page's diagram and attempts", { tag: "@phone" }, async ({ player: { page }, consoleCheck }) => {
  consoleCheck.allowStatus(409);
  await visit(page, "/flow");
  await start(page, "reuse");
  await expectCounted(page, 0, 1);
  await start(page, "lose");
  await expectCounted(page, 1, 2);
  await page.getByText("Every attempt").click();
  await expectAccessible(page);
});

ownServerTest("a busy league's pages and dialogs", { tag: "@phone" }, async ({ page, player, newPlayer, server }) => {
  const { friend } = await populate(server, player, newPlayer);
  for (const path of ["/play", ...LISTS]) await expectGoodPage(page, path);

  await page.getByTestId("host-player").filter({ hasText: friend.name }).getByTestId("host-manage").click();
  await page.getByTestId("host-reset").click();
  await expect(page.getByTestId("host-reset-link")).toBeVisible();
  await expectAccessible(page);

  await visit(page, "/friends");
  await submit(page, { "gift-to": friend.name, "gift-amount": "1" }, "gift-review");
  await expect(page.getByRole("dialog")).toBeVisible();
  await expectAccessible(page);
});
