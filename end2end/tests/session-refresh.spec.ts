import type { Page } from "@playwright/test";
import { expect, ownServerTest as test, reload, visit } from "../support";
import {
  expectPaidOnce,
  holdBack,
  lapse,
  LOOK_UP,
  loseResponse,
  openReward,
  REFRESH,
  requestsTo,
  statusIn,
} from "../support/mishaps";

test.beforeEach(({ consoleCheck }) => {
  consoleCheck.allowStatus(401);
  consoleCheck.allowNetworkErrors();
});

async function expectStillSignedIn(page: Page): Promise<void> {
  await expect(page.getByTestId("session-expired")).toBeHidden();
  await reload(page);
  await expect(page.getByTestId("balance")).toBeVisible();
}

test("ten requests that meet an expired token cause one refresh", async ({ page, context, player, server }) => {
  for (let count = 0; count < 10; count++) await player.earnReward();
  await visit(page, "/rewards");
  await lapse(server, "access tokens");
  const refreshes = requestsTo(context, REFRESH);
  const release = await holdBack(page, REFRESH);
  let refused = 0;
  page.on("response", (response) => (refused += Number(response.status() === 401)));

  await page.getByTestId("reward-claim").evaluateAll((buttons: HTMLElement[]) => buttons.forEach((it) => it.click()));
  await expect.poll(() => refused).toBe(10);
  release();

  await expect(page.getByTestId("balance")).toContainText("100");
  expect(refreshes).toHaveLength(1);
  await expectStillSignedIn(page);
});

test("two tabs that refresh together both stay signed in", async ({ page, context, player, server }) => {
  await player.earnPoints();
  const tabs = [page, await context.newPage()];
  for (const tab of tabs) await visit(tab, "/play");
  await lapse(server, "access tokens");
  const refreshes = requestsTo(context, REFRESH);
  const release = await holdBack(context, REFRESH);

  for (const tab of tabs) await tab.locator('a[href="/leaderboard"]:visible').first().click();
  await expect.poll(() => refreshes.length).toBe(2);
  release();

  for (const tab of tabs) {
    await expect(tab.getByRole("main")).toContainText(player.name);
    await expectStillSignedIn(tab);
  }
});

test("a lost refresh response signs nobody out", async ({ page, context, player, server }) => {
  const { points } = await openReward(player);
  await lapse(server, "access tokens");
  const refreshes = requestsTo(context, REFRESH);
  const cookies = await context.cookies();
  const hasRun = await loseResponse(page, REFRESH, "hang");
  await page.clock.install();
  await page.getByTestId("reward-claim").click();
  await hasRun();
  // The cookies of a lost response never arrive either.
  await context.addCookies(cookies);
  await page.clock.fastForward(10_000);

  await expectPaidOnce(player, points);
  expect(refreshes).toHaveLength(2);
  await expectStillSignedIn(page);
});

test("a token that expires while the device is offline signs nobody out", async ({ page, context, player, server }) => {
  const { points } = await openReward(player);
  await context.setOffline(true);
  await lapse(server, "access tokens");
  const lookUps = requestsTo(context, LOOK_UP);
  await page.getByTestId("reward-claim").click();
  await expect.poll(() => lookUps.length).toBeGreaterThan(1);
  await expect(statusIn(page, "PENDING")).toHaveText("Waiting for a connection");

  await context.setOffline(false);
  await expectPaidOnce(player, points);
  await expectStillSignedIn(page);
});

test("a refresh that cannot get through signs nobody out", async ({ page, context, player, server }) => {
  const { points } = await openReward(player);
  await lapse(server, "access tokens");
  const refreshes = requestsTo(context, REFRESH);
  await page.route(REFRESH, (route) => route.abort(), { times: 3 });
  await page.getByTestId("reward-claim").click();

  await expectPaidOnce(player, points);
  expect(refreshes).toHaveLength(4);
  await expectStillSignedIn(page);
});
