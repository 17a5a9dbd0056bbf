import { expect, ownServerTest, reload, test, visit } from "../support";
import { attempts, drawn, expectCounted, labels, start } from "../support/flow";
import { holdBack } from "../support/mishaps";

const POST = "POST /api/flow/counter";
const RUN = "lock the key > run > response > store the response";
const ASK = "GET /api/requests/…";
const FOUND = `${ASK} > stored response > 200 completed > COMPLETED`;

test.describe("an experiment", () => {
  test.beforeEach(({ player }) => visit(player.page, "/flow"));

  test("runs one of twenty copies, and earns nothing", { tag: "@phone" }, async ({ page, player }) => {
    await start(page, "twenty");
    await expectCounted(page, 0, 1);
    await expect(page.getByTestId("flow-title")).toBeInViewport();
    expect(await drawn(page)).toContain(`${POST} ×20 > ${RUN} > 200 ran > `);
    const answers = await attempts(page, "answer");
    expect(answers.filter((answer) => answer === "ran")).toHaveLength(1);
    expect(answers.filter((answer) => ["waited", "replayed"].includes(answer))).toHaveLength(19);
    expect(answers).toContain("waited");
    expect(new Set(await attempts(page, "id")).size).toBe(20);
    expect(await player.get("/api/flow/counter")).toEqual({ count: 1 });
    expect(await player.me()).toMatchObject({ score: 0, balance: 0 });
  });

  test("runs all of twenty with a key each", async ({ page }) => {
    await start(page, "twenty-keys");
    await expectCounted(page, 0, 20);
    await expect(labels(page)).toContainText([`${POST} ×20`, "run ×20", "200 ran ×20"]);
    await expect(page.getByTestId("flow-key")).toContainText("and 19 more");
  });

  test("recovers a lost response without sending again", async ({ page }) => {
    await start(page, "lose");
    await expectCounted(page, 0, 1);
    expect(await drawn(page)).toMatch(`PENDING > IN_FLIGHT > ${POST} > ${RUN} > no response > UNKNOWN > ${FOUND}`);
    expect(await attempts(page, "answer")).toEqual(["no response", "completed"]);
  });

  test("finds the handler still running after a time-out, and then its response", async ({ page }) => {
    await start(page, "timeout");
    await expectCounted(page, 0, 1);
    expect(await drawn(page)).toMatch(`run > timed out > UNKNOWN > ${ASK} > still locked > 200 in flight`);
    expect(await drawn(page)).toMatch(`response > store the response > ${FOUND}`);
  });

  test("holds a write back while offline", async ({ page, player }) => {
    await start(page, "offline");
    await expect(labels(page)).toContainText(["PENDING", "no response"]);
    expect(await player.get("/api/flow/counter")).toEqual({ count: 0 });
    await expectCounted(page, 0, 1);
    expect(await drawn(page)).toMatch(`The network is back > IN_FLIGHT > ${POST} > ${RUN} > 200 ran > COMPLETED`);
  });

  test("sends three offline writes in the order in which they were made", { tag: "@phone" }, async ({ page }) => {
    const counts: Promise<unknown>[] = [];
    page.on("response", (response) => {
      if (response.request().method() === "POST") counts.push(response.json());
    });
    await start(page, "order");
    await expectCounted(page, 0, 3);
    const write = `IN_FLIGHT > ${POST} > ${RUN} > 200 ran > COMPLETED`;
    expect(await drawn(page)).toMatch(`The network is back > ${write} > ${write} > ${write}`);
    const sent = page.getByTestId("flow-diagram").getByRole("listitem").filter({ hasText: POST });
    await expect(sent).toHaveText([/write\s1/, /write\s2/, /write\s3/]);
    expect(await Promise.all(counts)).toEqual([{ count: 1 }, { count: 2 }, { count: 3 }]);
  });

  test("hears of a change from elsewhere, and reads again", { tag: "@phone" }, async ({ page, player }) => {
    await start(page, "elsewhere");
    await expectCounted(page, 0, 1);
    expect(await drawn(page)).toMatch("from elsewhere > publish > event: counter > GET /api/flow/counter > 200 new count");

    await player.send("POST", "/api/flow/counter", { by: 5 });
    await expect(page.getByTestId("flow-counter")).toHaveText("6");
  });

  test("owns up when no event comes", async ({ page, consoleCheck }) => {
    consoleCheck.allowNetworkErrors();
    await page.route(/\/api\/events/, (route) => route.abort());
    await reload(page);
    await start(page, "elsewhere");
    await expect(page.getByTestId("flow-verdict")).toHaveText("Not as promised", { timeout: 15_000 });
    await expect(labels(page)).toContainText(["No event has come"]);
  });

  test("is judged by its own writes while another tab runs one too", async ({ page, context }) => {
    const other = await context.newPage();
    await visit(other, "/flow");
    const release = await holdBack(page, /brief-counter$/);
    await start(page, "expire");
    await expect(page.getByTestId("flow-before")).toHaveText("0");
    await start(other, "twenty-keys");
    await expectCounted(other, 0, 20);
    release();
    await expectCounted(page, 0, 22);
    await expect(page.getByTestId("flow-result")).toContainText("another tab or device added 20");
  });

  test("says that it was cancelled, and sends nothing", async ({ page, player }) => {
    await start(page, "order");
    await page.getByTestId("flow-cancel").click();
    await expect(page.getByTestId("flow-verdict")).toHaveText("Cancelled");
    expect(await player.get("/api/flow/counter")).toEqual({ count: 0 });
    await start(page, "lose");
    await expectCounted(page, 0, 1);
  });

  test("carries on after a reload in mid-flight", async ({ page, consoleCheck }) => {
    consoleCheck.allowNetworkErrors();
    await Promise.all([page.waitForEvent("load"), start(page, "reload")]);
    await expectCounted(page, 0, 1);
    await expect(labels(page)).toContainText([POST, "run", "The page loads again", ASK, "COMPLETED"]);
    expect((await attempts(page, "request")).filter((request) => request === POST)).toHaveLength(1);
  });

  test("is refused a key that another body has used", async ({ page, consoleCheck }) => {
    consoleCheck.allowStatus(409);
    await start(page, "reuse");
    await expectCounted(page, 0, 1);
    expect(await drawn(page)).toMatch(/200 ran > .* > taken by another request > 409 conflict$/);
  });

  test("is refused a malformed key", async ({ page, consoleCheck }) => {
    consoleCheck.allowStatus(400);
    await start(page, "malformed");
    await expectCounted(page, 0, 0);
    expect(await drawn(page)).toBe(`${POST} > 400 invalid key`);
  });

  test("gets a derived key when it sends none, each time that it is run", async ({ page }) => {
    for (const before of [0, 1]) {
      await start(page, "no-key");
      await expectCounted(page, before, before + 1);
      expect(await drawn(page)).toBe(`${POST} > ${RUN} > 200 ran > ${POST} > stored response > 200 replayed`);
      await expect(page.getByTestId("flow-key")).toHaveText("none");
    }
  });

  test("watches a record expire, and then runs again", async ({ page }) => {
    await start(page, "expire");
    await expect(page.getByTestId("flow-ttl")).toHaveText(/0:0[345]/);
    await expect(page.getByTestId("flow-ttl")).toHaveText(/0:0[12]/);
    await expectCounted(page, 0, 2);
    expect(await attempts(page, "answer")).toEqual(["ran", "replayed", "ran"]);
    await expect(page.getByTestId("flow-ttl")).toBeVisible();
    await expect(page.getByTestId("flow-record")).toContainText("No record");
  });

  test("refreshes an expired token and replays, and signs out nobody else", async ({ page, newPlayer, consoleCheck }) => {
    consoleCheck.allowStatus(401);
    const other = await newPlayer();
    await start(page, "token");
    await expectCounted(page, 0, 1);
    expect(await drawn(page)).toMatch(
      `${POST} > 401 session expired > POST /api/auth/refresh > 200 new token > ${POST} > ${RUN} > 200 ran`,
    );
    expect(await other.get("/api/flow/counter")).toEqual({ count: 0 });
  });

  test("shows a warning that the server agrees with, until the player stays", async ({ page }) => {
    const secondsLeft = async () => {
      const response = await page.request.get("/api/auth/session", { headers: { "X-Background": "1" } });
      return ((await response.json()) as { expires_in: number }).expires_in;
    };
    await start(page, "warning");
    await expect(page.getByTestId("session-countdown")).toHaveText(/1:5\d/);
    expect(await secondsLeft()).toBeLessThanOrEqual(120);
    await page.getByTestId("session-stay").click();
    await expectCounted(page, 0, 0);
    expect(await drawn(page)).toMatch("POST /api/auth/refresh > 200 new token");
    expect(await secondsLeft()).toBeGreaterThan(3000);
  });

  test("runs alone, and says so if a reload cuts it short", async ({ page }) => {
    await start(page, "expire");
    await expect(labels(page)).toContainText(["200 replayed"]);
    await page.getByTestId("experiment-twenty").dispatchEvent("click");
    await reload(page);
    await expect(page.getByTestId("flow-verdict")).toHaveText("Cut short");
    await expect(page.getByTestId("flow-action")).toHaveText(["Wait for the record to expire"]);
    await start(page, "twenty");
    await expectCounted(page, 1, 2);
  });

  test("cannot make the handler wait past its limit", async ({ page, player }) => {
    const response = await page.request.post("/api/flow/counter", { data: { by: 1, delay_ms: 3001 } });
    expect(response.status()).toBe(422);
    expect(await player.get("/api/flow/counter")).toEqual({ count: 0 });
  });
});

ownServerTest.describe("with a short warning", () => {
  ownServerTest.use({ settings: { SESSION_WARNING_SECS: "4" } });

  ownServerTest("ignoring it really ends the sign-in", async ({ player: { page }, consoleCheck }) => {
    consoleCheck.allowStatus(401);
    await visit(page, "/flow");
    await start(page, "warning");
    await expect(page.getByTestId("session-expired")).toBeVisible();
    await expect(page.getByTestId("flow-verdict")).toHaveText("As promised");
    // The page's countdown errs on the early side, by up to a second.
    const refresh = () => page.request.post("/api/auth/refresh", { headers: { "X-Background": "1" } });
    await expect.poll(async () => (await refresh()).status(), { timeout: 3000 }).toBe(401);
  });
});
