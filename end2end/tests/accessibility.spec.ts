// Every page, empty and full, light and dark: axe finds nothing, and nothing shifts or is fetched again.

import type { Page } from "@playwright/test";
import { expect, layoutShifts, ownServerTest, submit, test, visit } from "../support";
import { expectAccessible } from "../support/axe";
import { emptyCells } from "../support/board";
import { expectCounted, start } from "../support/flow";
import { populate } from "../support/league";
import { lapse, openReward, redisCli, requestsTo } from "../support/mishaps";
import { signedInPages, VISITOR_PAGES } from "../support/routes";

const LISTS = ["/rewards", "/history", "/leaderboard", "/friends", "/flow", "/profile", "/dailies", "/shop", "/rounds", "/host"];

async function expectGoodPage(page: Page, path: string): Promise<void> {
  // A first visit can change what a page shows, as by entering a round, and the page would then read again.
  await page.request.get(path);
  // A projector's screen asks for its standings on a timer.
  const reads = requestsTo(page.context(), /\/api\/(?!events|rounds\/\w+\/screen)/);
  await visit(page, path);
  expect.soft(reads.map((read) => read.url()), `reads on ${path}`).toEqual([]);
  expect.soft(await layoutShifts(page), `layout shifts on ${path}`).toBe(0);
  await expectAccessible(page);
}

test.describe.configure({ timeout: 420_000 });

test("the pages before signing in", { tag: "@phone" }, async ({ page }) => {
  for (const path of Object.values(VISITOR_PAGES)) await expectGoodPage(page, path);
});

// In a league of its own, because a page does read again when another player does something.
ownServerTest("a new player's pages", async ({ player: { page }, consoleCheck }) => {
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
  for (const path of Object.values(await signedInPages(player))) await expectGoodPage(page, path);

  await visit(page, "/host");
  await page.getByTestId("host-player").filter({ hasText: friend.name }).getByTestId("host-manage").click();
  await page.getByTestId("host-reset").click();
  await expect(page.getByTestId("host-reset-link")).toBeVisible();
  await expectAccessible(page);

  await visit(page, "/friends");
  await submit(page, { "gift-to": friend.name, "gift-amount": "1" }, "gift-review");
  await expect(page.getByRole("dialog")).toBeVisible();
  await expectAccessible(page);

  for (const [path, button] of [["/friends", "friend-remove"], ["/profile", "delete-account"]]) {
    await visit(page, path);
    await page.getByTestId(button).click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await expectAccessible(page);
  }
});

test("a puzzle's question, its reward, and work that waits", async ({ page, context, player, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  const puzzle = await player.nextPuzzle();
  await expectGoodPage(page, `/puzzles/${puzzle.id}`);
  await page.getByTestId(`cell-${emptyCells(puzzle)[0]}`).press("1");
  await page.getByTestId("puzzle-skip").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await expectAccessible(page);

  await openReward(player);
  await context.setOffline(true);
  await page.getByTestId("reward-claim").click();
  await expect(page.getByTestId("tray-row")).toBeVisible();
  await expectAccessible(page);
  await page.getByTestId("logout").click();
  await expect(page.getByTestId("logout-warning")).toBeVisible();
  await expectAccessible(page);
});

ownServerTest("the notices of a session's end", async ({ page, context, player, server, consoleCheck }) => {
  consoleCheck.allowStatus(401);
  consoleCheck.allowNetworkErrors();
  await page.clock.install();
  await visit(player.page, "/play");
  await lapse(server, "sessions", 100);
  await page.clock.fastForward(3_500_000);
  await expect(page.getByTestId("session-warning")).toBeVisible();
  await expectAccessible(page);

  await lapse(server, "sessions");
  await page.clock.fastForward(100_000);
  await expect(page.getByTestId("session-expired")).toBeVisible();
  // So that the redirect waits.
  await context.setOffline(true);
  await expectAccessible(page);
});

ownServerTest("a failed read, and the page for an outage", async ({ player: { page }, server, consoleCheck }) => {
  consoleCheck.allowStatus(503);
  await visit(page, "/play");
  await page.route(/\/api\/history/, (route) => route.fulfill({ status: 503, headers: { "Retry-After": "0" } }));
  await page.getByRole("link", { name: "History" }).click();
  await expect(page.getByTestId("read-retry")).toBeVisible();
  await expectAccessible(page);

  await redisCli(server, "CLIENT", "PAUSE", "120000", "WRITE");
  expect((await page.goto("/rewards"))?.status()).toBe(503);
  await expectAccessible(page);
  await redisCli(server, "CLIENT", "UNPAUSE");
  await page.getByRole("link", { name: "Try again" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Rewards");
});

test("nothing moves for a player who prefers less motion", async ({ player: { page } }) => {
  await visit(page, "/flow");
  await start(page, "lose");
  await expectCounted(page, 0, 1);
  const moving = () =>
    page.locator("*").evaluateAll((elements) => {
      const styles = elements.map((element) => getComputedStyle(element));
      return {
        // The tray ignores taps for a moment with an animation that moves nothing.
        animated: styles.some((style) => !["none", "ignore-taps"].includes(style.animationName)),
        eased: styles.some((style) => style.transitionDuration !== "0s"),
      };
    });
  expect(await moving()).toEqual({ animated: true, eased: true });
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect(await moving()).toEqual({ animated: false, eased: false });
});
