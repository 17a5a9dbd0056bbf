import { rmSync } from "node:fs";
import { expect, ownServerTest, Player, reload, test, visit } from "../support";
import { attempts, drawn, expectCounted, labels, start } from "../support/flow";
import { freePort, newDataDir, Server } from "../support/server";

/** Claims a reward on `/rewards`, and follows the link to its diagram. */
async function claimAndFollow(player: Player) {
  const { page } = player;
  await player.earnReward();
  await visit(page, "/rewards");
  const answered = page.waitForResponse("**/claim");
  await page.getByTestId("reward-claim").click();
  const response = await answered;
  await page.getByTestId("reward-flow").click();
  await expect(page.getByTestId("flow-title")).toHaveText("Reward claim");
  return { key: response.request().headers()["idempotency-key"], headers: response.headers() };
}

test("a claim's diagram tells what went over the wire, also after a reload", { tag: "@phone" }, async ({ page, player }) => {
  const { key, headers } = await claimAndFollow(player);
  await reload(page);
  await expect(page.getByTestId("flow-key")).toHaveText(key);
  expect(await drawn(page)).toBe(
    "PENDING > IN_FLIGHT > POST /api/rewards/…/claim > lock the key > run > response > store the response > 200 ran > COMPLETED",
  );
  expect(await attempts(page, "id")).toEqual([headers["x-request-id"]]);
  await expect(page.getByTestId("flow-diagram")).toContainText(`instance ${headers["x-instance"]}`);
  await expect(page.getByTestId("flow-diagram")).toContainText(`layer ${headers["server-timing"].split("dur=")[1]} ms`);
  await expect(page.getByTestId("flow-record")).toContainText('"receipt"');
  const ttl = page.getByTestId("flow-ttl");
  await expect(ttl).toHaveText(/^(10:00|9:\d\d)$/);
  await expect(ttl).not.toHaveText(await ttl.innerText());
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
});

test("a screen reader gets the diagram as a list of who told whom what", async ({ page, player }) => {
  await claimAndFollow(player);
  const steps = page.getByRole("list", { name: "What happened, in order" }).getByRole("listitem");
  await expect(steps).toContainText([
    "Tracker: PENDING",
    "Tracker to Dedup layer: POST",
    "Dedup layer to Redis: lock the key",
    "Handler back to Dedup layer: response",
    "Dedup layer back to Tracker: 200 ran",
  ]);
  await page.getByRole("button", { name: "Send no key" }).press("Enter");
  await expect(page.getByRole("status").filter({ hasText: "As promised" })).toContainText("1 ran, 1 replayed");
});

test("another player's key shows nothing, even in the same tab", async ({ page, player }) => {
  const { key } = await claimAndFollow(player);
  await Player.register(page);
  await visit(page, `/flow?key=${key}`);
  await expect(page.getByTestId("flow-record")).toContainText("No record");
  await expect(labels(page)).toHaveCount(0);
  await expect(page.getByTestId("flow-action")).toHaveCount(0);
});

test("the player's own key shows its record in another tab", async ({ context, player }) => {
  const { key } = await claimAndFollow(player);
  const tab = await context.newPage();
  await visit(tab, `/flow?key=${key}`);
  await expect(tab.getByTestId("flow-record")).toContainText('"receipt"');
});

test("the newest twenty actions are kept, with no credential among them", async ({ page, context, player, consoleCheck }) => {
  consoleCheck.allowStatus(401);
  test.slow();
  await visit(player.page, "/flow");
  for (let count = 0; count < 21; count++) {
    await start(page, count < 20 ? "no-key" : "token");
    await expectCounted(page, count, count + 1);
  }
  await visit(page, "/flow");
  await expect(page.getByTestId("flow-action")).toHaveCount(20);
  await page.getByTestId("flow-action").last().click();
  await expect(page.getByTestId("flow-before")).toHaveText("1");
  const stored = await page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]));
  for (const cookie of await context.cookies()) expect(stored).not.toContain(cookie.value);
});

test("the diagram names both instances that share a port", async ({ browser }) => {
  const [port, DATA_DIR] = [await freePort(), newDataDir()];
  const first = new Server(port, { SHARE_PORT: "true", DATA_DIR });
  const second = new Server(port, { SHARE_PORT: "true", DATA_DIR });
  try {
    await first.start();
    await second.start();
    await expect.poll(() => second.output).toContain(first.url);
    let instances = 0;
    // The system deals out connections by chance, and now and then one instance gets all six.
    while (instances < 2) {
      const page = await browser.newPage({ baseURL: first.url });
      await Player.register(page);
      await visit(page, "/flow");
      await start(page, "twenty");
      await expectCounted(page, 0, 1);
      const named = new Set((await page.getByTestId("flow-diagram").innerText()).match(/instance\s\w+/g));
      instances = new Set(await attempts(page, "instance")).size;
      expect(named.size).toBe(instances);
      await page.close();
    }
  } finally {
    await second.remove();
    await first.remove();
    rmSync(DATA_DIR, { recursive: true, force: true });
  }
});

ownServerTest.describe("without the dedup Redis", () => {
  ownServerTest.use({ settings: { DEDUP_REDIS_URL: `redis+unix://${import.meta.dirname}/absent.sock` } });

  ownServerTest("the diagram shows the layer failing open", async ({ player: { page } }) => {
    await visit(page, "/flow");
    await start(page, "twenty");
    await expectCounted(page, 0, 1);
    expect(await drawn(page)).toMatch("no lock to be had > run > response > 200 failed open");
  });
});

test("an experiment's fault does not touch a real claim", async ({ page, player }) => {
  const { points } = await player.earnReward();
  await page.clock.install();
  await visit(page, "/flow");
  await start(page, "offline");
  await expect(labels(page)).toContainText(["PENDING", "no response"]);
  // With its timers stopped, the experiment stays offline.
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 500);
  await page.locator('nav a[href="/rewards"]').click();
  await page.getByTestId("reward-claim").click();
  await expect.poll(async () => (await player.me()).balance).toBe(points);
  expect(await player.get("/api/flow/counter")).toEqual({ count: 0 });
});

test("a claim is drawn after the page that made it has been closed", async ({ page, player }) => {
  await player.earnReward();
  await visit(page, "/rewards");
  await page.getByTestId("reward-claim").click();
  await expect(page.getByTestId("reward-flow")).toBeVisible();
  await visit(page, "/history");
  await visit(page, "/flow");
  await expect(page.getByTestId("flow-title")).toHaveText("Reward claim");
  expect(await drawn(page)).toMatch(/^PENDING > IN_FLIGHT > POST .* > 200 ran > COMPLETED$/);
});
