import { closeTab, expect, ownServerTest, reload, test, visit } from "../support";
import { blockEvents } from "../support/live";
import {
  CLAIM,
  expectPaidOnce,
  lapse,
  LOOK_UP,
  loseResponse,
  openReward,
  prepareGift,
  requestsTo,
  statusIn,
} from "../support/mishaps";
import { fillGrid, solve } from "../support/solve";

test.beforeEach(({ consoleCheck }) => consoleCheck.allowNetworkErrors());

test("a claim whose request is lost is sent again with its key", async ({ page, context, player }) => {
  const { points } = await openReward(player);
  const claims = requestsTo(context, CLAIM);
  await page.route(CLAIM, (route) => route.abort(), { times: 1 });
  await page.getByTestId("reward-claim").click();

  await expectPaidOnce(player, points);
  const keys = claims.map((claim) => claim.headers()["idempotency-key"]);
  expect(keys).toEqual([expect.stringMatching(/^claim_\d+_/), keys[0]]);
});

test("a claim whose response is lost is recovered by asking", async ({ page, context, player }) => {
  const { points } = await openReward(player);
  const claims = requestsTo(context, CLAIM);
  await loseResponse(page, CLAIM);
  await page.getByTestId("reward-claim").dblclick();

  await expectPaidOnce(player, points);
  expect(claims).toHaveLength(1);
});

test("a response whose body stalls times out and is recovered", async ({ page, player }) => {
  await page.clock.install();
  const { points } = await openReward(player);
  const stall = await page.evaluateHandle(() => {
    const [realFetch, stall] = [window.fetch.bind(window), { hasBegun: false }];
    window.fetch = async (request) => {
      window.fetch = realFetch;
      const { headers } = await realFetch(request);
      stall.hasBegun = true;
      return new Response(new ReadableStream(), { headers });
    };
    return stall;
  });
  await page.getByTestId("reward-claim").click();
  await expect.poll(() => stall.evaluate(({ hasBegun }) => hasBegun)).toBe(true);
  await expect(statusIn(page, "IN_FLIGHT")).toBeVisible();

  await page.clock.fastForward(10_000);
  await expectPaidOnce(player, points);
});

test("a claim survives a reload in mid-flight", async ({ page, player }) => {
  await blockEvents(page);
  const { points } = await openReward(player);
  const hasRun = await loseResponse(page, CLAIM, "hang");
  await page.getByTestId("reward-claim").click();
  await hasRun();
  await expect(statusIn(page, "IN_FLIGHT")).toHaveText("Saving…");
  await expect(page.getByTestId("reward-claim")).toBeDisabled();

  await reload(page);
  await expectPaidOnce(player, points);
});

test("a claim from a tab that has closed is finished by the next", async ({ page, context, player }) => {
  const { points } = await openReward(player);
  await page.route(CLAIM, () => {});
  await page.getByTestId("reward-claim").click();
  await expect(statusIn(page, "IN_FLIGHT")).toBeVisible();
  await closeTab(page);

  const next = await context.newPage();
  await visit(next, "/leaderboard");
  await expectPaidOnce(player, points, next);
  await expect(next.getByTestId("tray-row")).toContainText("Reward claim");
});

test("a puzzle that is solved offline is paid once there is a connection", { tag: "@phone" }, async ({
  page,
  context,
  player,
}) => {
  const puzzle = await player.nextPuzzle();
  await page.clock.install();
  await visit(page, `/puzzles/${puzzle.id}`);
  await context.setOffline(true);
  await fillGrid(page, puzzle, solve(puzzle));
  await page.getByTestId("puzzle-submit").click();
  await expect(statusIn(page, "PENDING")).toHaveText("Waiting for a connection");
  await expect(page.getByTestId("tray-row")).toContainText("Puzzle answer");

  await context.setOffline(false);
  await expect(page.getByTestId("tray-row")).toContainText("Easy Binary solved: 10 points to claim");
  await page.clock.fastForward(6000);
  await expect(page.getByTestId("tray-row")).toBeHidden();
  await page.getByTestId("reward-claim").click();
  await expectPaidOnce(player, 10);
});

ownServerTest("a claim outlasts a restart of the server", async ({ page, player, server }) => {
  const { points } = await openReward(player);
  await server.kill();
  await page.getByTestId("reward-claim").click();
  await expect(statusIn(page, "UNKNOWN")).toHaveText("Waiting for a connection");

  await server.start();
  await expectPaidOnce(player, points);
});

ownServerTest("a claim pays once after its dedup record has expired", async ({ page, context, player, server }) => {
  const { path, points } = await openReward(player);
  const claims = requestsTo(context, CLAIM);
  const hasRun = await loseResponse(page, CLAIM, "hang");
  await page.getByTestId("reward-claim").click();
  await hasRun();
  await page.goto("about:blank");

  await lapse(server, "dedup records");
  // The instance has a copy of the record too.
  await server.stop();
  await server.start();
  const key = claims[0].headers()["idempotency-key"];
  expect(await player.get(`/api/requests/${key}`)).toMatchObject({ state: "unknown" });

  await visit(page, path);
  await expectPaidOnce(player, points);
  expect(claims.map((claim) => claim.headers()["idempotency-key"])).toEqual([key, key]);
});

test("a portal's page settles nothing", async ({ page, player }) => {
  const { points } = await openReward(player);
  await page.route(/\/api\//, (route) => route.fulfill({ contentType: "text/html", body: "<h1>Guest Wi-Fi</h1>" }));
  await page.getByTestId("reward-claim").click();
  await expect(statusIn(page, "UNKNOWN")).toHaveText("Waiting for the league to answer");

  await page.unroute(/\/api\//);
  await expectPaidOnce(player, points);
});

for (const fault of ["blocked", "full"]) {
  test(`a claim is recovered while storage is ${fault}`, async ({ page, context, player }) => {
    await page.addInitScript((fault) => {
      for (const name of ["localStorage", "sessionStorage"] as const) {
        if (fault === "blocked") {
          Object.defineProperty(window, name, {
            get() {
              throw new DOMException("Access is denied", "SecurityError");
            },
          });
          continue;
        }
        for (let size = 2 ** 22; size >= 1; size /= 2) {
          try {
            window[name].setItem(String(size), "x".repeat(size));
          } catch {
            // Less may still fit.
          }
        }
      }
    }, fault);
    const { points } = await openReward(player);
    await context.setOffline(true);
    await page.getByTestId("reward-claim").click();
    await expect(page.getByTestId("tray-row").getByText("keep this page open")).toBeVisible();

    await loseResponse(page, CLAIM);
    await context.setOffline(false);
    await expectPaidOnce(player, points);
  });
}

test("one tab shows another's unsettled claim, and its end", async ({ page, context, player }) => {
  const { points } = await openReward(player);
  const other = await context.newPage();
  await visit(other, "/leaderboard");
  await context.route(LOOK_UP, (route) => route.abort());
  await loseResponse(page, CLAIM);
  await page.getByTestId("reward-claim").click();
  await expect(other.getByTestId("tray-row")).toContainText("Reward claim");

  await context.unroute(LOOK_UP);
  await expectPaidOnce(player, points, other);
});

for (const [choice, given] of [["tray-send", 4], ["tray-cancel", 0]] as const) {
  test(`a gift that was never sent asks on a later visit: ${choice}`, async ({ page, context, player, newPlayer }) => {
    const friend = await newPlayer();
    await player.earnPoints();
    const confirm = await prepareGift(page, friend.name, 4);
    const gifts = requestsTo(context, /\/api\/transfers$/);
    await context.setOffline(true);
    await confirm.click();
    await expect(statusIn(page, "PENDING")).toHaveText("Waiting for a connection");
    await closeTab(page);
    await context.setOffline(false);

    const later = await context.newPage();
    await visit(later, "/leaderboard");
    await expect(later.getByTestId("tray-row")).toContainText(`Gift of 4 to ${friend.name}`);
    await expect(statusIn(later, "PENDING")).toHaveText("Not sent yet");
    expect(gifts).toHaveLength(0);

    await later.getByTestId(choice).click();
    await expect(given ? statusIn(later, "COMPLETED") : later.getByTestId("tray-row")).toHaveCount(given ? 1 : 0);
    await reload(later);
    await expect(later.getByTestId("tray-row")).toBeHidden();
    expect((await friend.me()).balance).toBe(given);
  });
}

test("a refusal that arrives after its page has gone is shown in the tray", async ({
  page,
  player,
  newPlayer,
  consoleCheck,
}) => {
  consoleCheck.allowStatus(422);
  const friend = await newPlayer();
  const amount = await player.earnPoints();
  const confirm = await prepareGift(page, friend.name, amount);
  await page.route(/\/api\/transfers$/, () => {}, { times: 1 });
  await confirm.click();
  await expect(statusIn(page, "IN_FLIGHT")).toBeVisible();
  await player.send("POST", "/api/transfers", { to: friend.name, amount: 1 });

  await visit(page, "/leaderboard");
  await expect(statusIn(page, "FAILED")).toContainText(/balance|points/);
  await page.getByTestId("tray-dismiss").click();
  await expect(page.getByTestId("tray-row")).toBeHidden();
});

test("a write that the league keeps turning away says why, and can be given up", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowStatus(403);
  const { points } = await openReward(player);
  await page.route(CLAIM, async (route) => {
    const headers = { ...(await route.request().allHeaders()), "sec-fetch-site": "cross-site" };
    await route.fulfill({ response: await route.fetch({ headers }) });
  });
  await page.getByTestId("reward-claim").click();
  await expect(statusIn(page, "UNKNOWN")).toHaveText("Requests from other sites are refused.");

  await page.getByTestId("tray-give-up").click();
  await expect(statusIn(page, "FAILED")).toContainText("Given up");
  await page.unroute(CLAIM);
  await page.getByTestId("reward-claim").click();
  await expectPaidOnce(player, points);
});

test("a write that meets a limit says so, and is sent once the limit has passed", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowStatus(429);
  const { points } = await openReward(player);
  await page.route(CLAIM, (route) => {
    const headers = { "x-request-id": route.request().headers()["x-request-id"], "retry-after": "1" };
    return route.fulfill({ status: 429, headers, json: { code: "rate_limited", message: "Too much at once." } });
  });
  await page.getByTestId("reward-claim").click();
  await expect(statusIn(page, "UNKNOWN")).toHaveText("Too much at once.");
  await expect(page.getByTestId("tray-give-up")).toBeVisible();

  await page.unroute(CLAIM);
  await expectPaidOnce(player, points);
});

test("a tab stops waiting for a record that another has removed", async ({ page, context, player }) => {
  await openReward(player);
  const other = await context.newPage();
  await visit(other, "/leaderboard");
  await context.setOffline(true);
  await page.getByTestId("reward-claim").click();
  await expect(page.getByTestId("tray-row")).toContainText("Waiting for a connection");

  await other.evaluate(() => localStorage.clear());
  await expect(page.getByTestId("tray-row")).toBeHidden();
  await expect(page.getByTestId("reward-claim")).toBeEnabled();
});
