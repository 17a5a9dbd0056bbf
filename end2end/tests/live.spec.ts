// An open page shows what the server holds, whoever has changed it.

import { expect, hydrated, ownServerTest, test, visit } from "../support";
import { blockEvents, EVENTS, follow, setClockBeforeMidnight, setHidden, visitLive } from "../support/live";
import { CLAIM, holdBack, lapse, openReward, requestsTo } from "../support/mishaps";

const ME = /\/api\/me$/;

test("a gift reaches the header, the history and the profile", async ({ page, player, newPlayer }) => {
  const giver = await newPlayer();
  await giver.earnPoints("binary", "medium");
  await visitLive(page, "/history");
  await giver.give(player, 20);
  await expect(page.getByTestId("balance")).toHaveText("20");
  await expect(page.getByTestId("history-row")).toHaveText([/Gift from.*\+2020$/]);

  await follow(page, "/profile");
  await giver.give(player, 5);
  await expect(page.getByRole("main")).toContainText(/Balance\s*25/);
});

test("a change between rendering and connecting is not missed", async ({ page, player }) => {
  const connect = await holdBack(page, EVENTS);
  await visit(page, "/history");
  await player.earnPoints();
  connect();
  await expect(page.getByTestId("balance")).toHaveText("10");
  await expect(page.getByTestId("history-row")).toHaveCount(1);
});

test("the menu marks friend requests and unclaimed points", { tag: "@phone" }, async ({ page, player, newPlayer }) => {
  const other = await newPlayer();
  const [rewards, friends] = [page.getByTestId("mark-rewards"), page.getByTestId("mark-friends")];
  await visitLive(page, "/play");
  await expect(rewards.or(friends)).toHaveCount(0);

  await other.befriend(player);
  const reward = await player.earnReward();
  await player.earnReward();
  await expect(page.getByRole("link", { name: "Friends 1 waiting" })).toBeInViewport();
  await expect(page.getByRole("link", { name: "Rewards 2 waiting" })).toBeInViewport();

  await player.befriend(other);
  await player.send("POST", `/api/rewards/${reward.id}/claim`);
  await expect(friends).toHaveCount(0);
  await expect(rewards).toHaveText("1 waiting");
});

test("on a slow line, one board's rows are never shown as another's", async ({ page, player }) => {
  await player.earnPoints();
  await visit(page, "/leaderboard");
  const answer = await holdBack(page, /board=week/);
  await page.getByRole("link", { name: "This week" }).click();
  await expect(page.getByText("Loading…")).toBeVisible();
  await expect(page.getByTestId("leaderboard-row")).toHaveCount(0);
  answer();
  await expect(page.getByText("Points earned since Monday")).toBeVisible();
});

test("on a slow line, the history's filter shows that it is loading", async ({ page, player }) => {
  await player.earnPoints();
  await visit(page, "/history");
  const answer = await holdBack(page, /kind=gift_sent/);
  await page.getByTestId("history-kind").selectOption("Gift sent");
  await page.getByTestId("history-filter").click();
  await expect(page.getByText("Loading…")).toBeVisible();
  await expect(page.getByTestId("history-row")).toHaveCount(0);
  answer();
  await expect(page.getByText("Nothing matches")).toBeVisible();
});

test("without the stream, a page reads again on navigation and after a failed read", async ({
  page,
  player,
  consoleCheck,
}) => {
  consoleCheck.allowStatus(503);
  await blockEvents(page);
  await visit(page, "/play");
  await player.earnPoints();
  await follow(page, "/history");
  await expect(page.getByTestId("balance")).toHaveText("10");

  await player.earnPoints();
  await page.route(ME, (route) => route.fulfill({ status: 503, headers: { "Retry-After": "0" } }), { times: 4 });
  await follow(page, "/friends");
  await expect(page.getByTestId("balance")).toHaveText("20", { timeout: 20_000 });
});

test("a hidden page gives its connection up, and catches up when it is shown", async ({ page, player }) => {
  await visitLive(page, "/play");
  const closed = page.waitForEvent("requestfailed", (request) => EVENTS.test(request.url()));
  await setHidden(page, true);
  await closed;
  await player.earnPoints();

  await Promise.all([page.waitForResponse(EVENTS), setHidden(page, false)]);
  await expect(page.getByTestId("balance")).toHaveText("10");
  await player.earnPoints();
  await expect(page.getByTestId("balance")).toHaveText("20");
});

ownServerTest("a leaderboard that is left open follows the play", async ({ page, player, newPlayer }) => {
  const rival = await newPlayer("Rival");
  await player.earnPoints();
  await visitLive(page, "/leaderboard");
  const first = page.getByTestId("leaderboard-row").first();
  await rival.earnPoints("binary", "medium");
  await expect(first).toHaveText("1Rival 25");
  await rival.send("PUT", "/api/me", { display_name: "Champion" });
  await expect(first).toContainText("Champion");
});

ownServerTest("a host's correction and settings reach an open page", async ({ page, player, newPlayer, server }) => {
  const host = await newPlayer();
  await server.run("make-host", host.name);
  await visitLive(page, "/friends");
  await host.send("POST", `/api/host/players/${player.id}/corrections`, { points: 7, reason: "A prize" });
  await expect(page.getByTestId("balance")).toHaveText("7");

  const { settings } = await host.get<{ settings: object }>("/api/host/league");
  await host.send("PUT", "/api/host/league", { ...settings, name: "Class 7b" });
  await expect(page.getByRole("banner")).toContainText("Class 7b");
});

ownServerTest("a server that dies just after answering leaves no old figure", async ({
  page,
  player,
  server,
  consoleCheck,
}) => {
  consoleCheck.allowNetworkErrors();
  await blockEvents(page);
  const { points } = await openReward(player);
  await page.route(CLAIM, async (route) => {
    const response = await route.fetch();
    await server.kill();
    await route.fulfill({ response });
  });
  await page.getByTestId("reward-claim").click();
  await expect(page.getByTestId("reward-claimed")).toBeVisible();
  await expect(page.getByTestId("balance")).toHaveText("0");

  await server.start();
  await expect(page.getByTestId("balance")).toHaveText(String(points), { timeout: 20_000 });
});

ownServerTest("the stream comes back after a restart, with an expired token", async ({
  page,
  player,
  server,
  context,
  consoleCheck,
}) => {
  consoleCheck.allowNetworkErrors();
  consoleCheck.allowStatus(401);
  await visitLive(page, "/play");
  await lapse(server, "access tokens");
  const requests = requestsTo(context, /\/api\/(?!events)/);
  await server.stop();
  await Promise.all([page.waitForResponse(EVENTS, { timeout: 40_000 }), server.start()]);
  expect(requests.filter((request) => !("x-background" in request.headers()))).toEqual([]);

  await player.earnPoints();
  await expect(page.getByTestId("balance")).toHaveText("10");
});

ownServerTest.describe("at midnight", () => {
  ownServerTest.use({ settings: { TZ: "UTC" } });

  ownServerTest("open pages turn to the new day's puzzles and bonus", async ({ page, context, player, server }) => {
    const rewards = await context.newPage();
    // The first load compiles the wasm, which must not use up the seconds before midnight.
    await visit(page, "/play");
    await setClockBeforeMidnight(server, 60_000);
    await player.send("POST", "/api/daily-bonus");
    await setClockBeforeMidnight(server, 4000);
    await Promise.all([page.goto("/play", { waitUntil: "commit" }), rewards.goto("/rewards", { waitUntil: "commit" })]);
    await Promise.all([hydrated(page), hydrated(rewards)]);

    const tomorrow = new Date(Date.now() + 24 * 3600 * 1000).toISOString().slice(0, 10);
    await expect(page.getByTestId("play-daily-binary")).toHaveAttribute("href", new RegExp(tomorrow));
    await expect(rewards.getByTestId("bonus-claim")).toBeVisible();
  });
});
