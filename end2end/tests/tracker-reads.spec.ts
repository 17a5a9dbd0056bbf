import { expect, ownServerTest, test, visit } from "../support";
import { blockEvents, follow, visitLive } from "../support/live";
import { requestsTo } from "../support/mishaps";

const BOARD = /\/api\/leaderboard/;

// On the shared league, another test's points would change the board.
ownServerTest("a rendered page reads nothing again as it comes to life", async ({ page, context, player }) => {
  await player.earnPoints();
  const reads = requestsTo(context, /\/api\/(?!events)/);
  await visitLive(page, "/leaderboard");
  await expect(page.getByRole("main")).toContainText(player.name);
  expect(reads).toEqual([]);
});

test("a page that comes back into view reads again, as no activity", async ({ page, context, player }) => {
  await blockEvents(page);
  await visit(page, "/rewards");
  await player.earnReward();
  await expect(page.getByText("Nothing to claim")).toBeVisible();

  const reads = requestsTo(context, /\/api\/rewards$/);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange", { bubbles: true })));
  await expect(page.getByTestId("reward-row")).toHaveCount(1);
  expect(reads.map((read) => "x-background" in read.headers())).toEqual([true]);
});

// One page is built again for each answer, and the other only once.
for (const name of ["history", "rewards"]) {
  test(`a failed read of the ${name} is tried four times, and then offers a button`, async ({
    page,
    context,
    player,
    consoleCheck,
  }) => {
    consoleCheck.allowStatus(503);
    await player.earnPoints();
    await player.earnReward();
    await visit(page, "/leaderboard");
    const url = new RegExp(`/api/${name}`);
    const reads = requestsTo(context, url);
    await page.route(url, (route) => route.fulfill({ status: 503, headers: { "Retry-After": "0" } }));
    await follow(page, `/${name}`);
    await expect(page.getByTestId("read-retry")).toBeVisible();
    const ids = reads.map((read) => read.headers()["x-request-id"]);
    expect(ids).toEqual(Array(4).fill(ids[0]));

    await page.unroute(url);
    await page.getByTestId("read-retry").click();
    await expect(page.getByRole("main")).toContainText(/easy binary/i);
  });
}

test("leaving a page aborts its read", async ({ page, player }) => {
  await player.earnPoints();
  await visit(page, "/play");
  await page.route(BOARD, () => {});
  await Promise.all([page.waitForRequest(BOARD), follow(page, "/leaderboard")]);

  const aborted = page.waitForEvent("requestfailed", { timeout: 5000 });
  await follow(page, "/friends");
  expect((await aborted).url()).toMatch(BOARD);
});

test("a newer read aborts an older one and wins", async ({ page, player }) => {
  await player.earnPoints();
  await blockEvents(page);
  await visit(page, "/leaderboard");
  const tabs = page.getByRole("main").locator(".tabs a:not([aria-current])");
  await page.route(BOARD, () => {}, { times: 1 });
  const [older] = await Promise.all([page.waitForRequest(BOARD), tabs.first().click()]);

  const aborted = page.waitForEvent("requestfailed", { timeout: 5000 });
  const [newer] = await Promise.all([page.waitForResponse(BOARD), tabs.last().click()]);
  expect(await aborted).toBe(older);
  expect(newer.url()).not.toBe(older.url());
  await expect(page.getByRole("main")).toContainText(player.name);
});
