import type { Page } from "@playwright/test";
import { expect, hydrated, ownServerTest as test, visit } from "../support";
import { CLAIM, expectPaidOnce, lapse, openReward, REFRESH, requestsTo, signIn } from "../support/mishaps";
import { fillGrid, solve } from "../support/solve";

const HOUR = 3_600_000;

test.beforeEach(({ consoleCheck }) => {
  consoleCheck.allowStatus(401);
  consoleCheck.allowNetworkErrors();
});

async function secondsLeft(page: Page): Promise<number> {
  const [minutes, seconds] = (await page.getByTestId("session-countdown").innerText()).split(":").map(Number);
  return minutes * 60 + seconds;
}

/** Waits for the notice, skips its fifteen seconds, and arrives at the sign-in page. */
async function followRedirect(page: Page, from: string): Promise<void> {
  await expect(page.getByTestId("session-expired")).toBeVisible();
  await page.clock.fastForward(15_000);
  await expect(page).toHaveURL(`/?next=${encodeURIComponent(from)}`);
}

test.describe("in real time", () => {
  test.use({ settings: { SESSION_IDLE_SECS: "10", SESSION_WARNING_SECS: "6" } });

  for (const [clock, offset] of [["an hour ahead", HOUR], ["an hour behind", -HOUR]] as const) {
    test(`an idle session warns, counts down and ends, with a clock that is ${clock}`, async ({ page, player }) => {
      await page.clock.setSystemTime(Date.now() + offset);
      await visit(page, "/play");
      await expect(page.getByTestId("session-warning")).toBeVisible();
      const headers = { "X-Background": "1" };
      const session = await page.request.get("/api/auth/session", { headers });
      const { expires_in: truth } = (await session.json()) as { expires_in: number };
      const shown = await secondsLeft(page);
      expect(Math.abs(shown - truth)).toBeLessThanOrEqual(2);

      await expect.poll(() => secondsLeft(page), { intervals: [100] }).toBeLessThan(shown);
      await expect(page.getByTestId("session-expired")).toBeVisible();
      expect((await player.page.request.get("/api/me")).status()).toBe(401);
    });
  }
});

test("the warning is an accessible dialog, and staying clears it in every tab", { tag: "@phone" }, async ({
  page,
  context,
  player,
  server,
}) => {
  await context.clock.install();
  const tabs = [await context.newPage(), player.page];
  for (const tab of tabs) await visit(tab, "/play");
  await page.locator('a[href="/leaderboard"]:visible').first().focus();
  await lapse(server, "sessions", 100);
  await context.clock.fastForward(HOUR - 100_000);

  const dialog = page.getByRole("alertdialog", { name: "Still there?" });
  await expect(dialog).toHaveAccessibleDescription(/soon be signed out/);
  await expect(dialog.getByRole("timer")).toHaveText(/^1:[1-4]\d$/);
  await expect(dialog.locator("[aria-live], [role=status], [role=alert]").getByRole("timer")).toHaveCount(0);
  await expect(page.getByTestId("session-stay")).toBeFocused();
  await expect(tabs[0].getByTestId("session-warning")).toBeVisible();

  const refreshed = page.waitForResponse(REFRESH);
  await page.keyboard.press("Enter");
  expect(Number((await refreshed).headers()["x-session-expires-in"])).toBeGreaterThan(3500);
  for (const tab of tabs) await expect(tab.getByTestId("session-warning")).toBeHidden();
  await expect(page.locator('a[href="/leaderboard"]:visible').first()).toBeFocused();
});

test("playing counts as activity", async ({ page, player, server }) => {
  await page.clock.install();
  const puzzle = await player.nextPuzzle();
  await visit(page, `/puzzles/${puzzle.id}`);
  await lapse(server, "sessions", 600);
  await page.clock.fastForward(HOUR - 600_000);

  const reported = page.waitForResponse(
    (response) => response.url().endsWith("/api/auth/session") && !("x-background" in response.request().headers()),
  );
  await page.getByTestId(`cell-${puzzle.givens.indexOf(".")}`).press("1");
  expect(Number((await reported).headers()["x-session-expires-in"])).toBeGreaterThan(3500);
});

test("a device that sleeps through the warning comes back to its half-solved grid", async ({ page, player, server }) => {
  await page.clock.install();
  const puzzle = await player.nextPuzzle();
  const path = `/puzzles/${puzzle.id}`;
  await visit(page, path);
  const [answer, cells] = [solve(puzzle), page.locator('[data-testid^="cell-"]')];
  const blank = await cells.allTextContents();
  await fillGrid(page, puzzle, answer.slice(0, answer.length / 2).padEnd(answer.length, "."));
  const half = await cells.allTextContents();
  expect(half).not.toEqual(blank);

  await lapse(server, "sessions");
  await page.clock.fastForward(2 * HOUR);
  await expect(page.getByTestId("session-expired").getByTestId("session-countdown")).toHaveText(/^1\d$/);
  await expect(page.getByTestId("session-warning")).toBeHidden();
  await followRedirect(page, path);

  await signIn(page, player.name);
  await expect(page).toHaveURL(path);
  await expect.poll(() => cells.allTextContents()).toEqual(half);
});

test("the redirect waits for a connection", async ({ page, context, player, server }) => {
  await page.clock.install();
  await visit(player.page, "/history?kind=reward");
  await context.setOffline(true);
  await lapse(server, "sessions");
  await page.clock.fastForward(2 * HOUR);
  await expect(page.getByTestId("session-expired")).toBeVisible();
  await page.clock.fastForward(15_000);
  await expect(page.getByTestId("session-expired").getByText("Waiting for a connection")).toBeVisible();

  await context.setOffline(false);
  await expect(page).toHaveURL("/?next=%2Fhistory%3Fkind%3Dreward");
});

test("a claim that its session did not live to send completes after signing in", async ({ page, player, server }) => {
  await page.clock.install();
  const { path, points } = await openReward(player);
  await lapse(server, "sessions");
  await page.getByTestId("reward-claim").click();
  await expect(page.getByTestId("request-status")).toHaveText("Waiting for you to sign in");
  await followRedirect(page, path);

  await signIn(page, player.name);
  await expectPaidOnce(player, points);
});

test("another player is neither sent nor shown that claim", async ({ page, context, player, newPlayer, server }) => {
  const other = await newPlayer();
  const { path, points } = await openReward(player);
  await lapse(server, "sessions");
  await page.getByTestId("reward-claim").click();
  await expect(page.getByTestId("session-expired")).toBeVisible();

  const traces = [requestsTo(context, CLAIM), requestsTo(context, /\/api\/requests\//)];
  await visit(page, "/");
  await signIn(page, other.name);
  await expect(page).toHaveURL("/play");
  await expect(page.getByTestId("tray-row")).toBeHidden();
  await page.getByTestId("logout").click();
  await expect(page.getByTestId("auth-name")).toBeVisible();
  expect(traces.flat()).toEqual([]);

  // With no `?next=`, its owner still gets back to the page.
  await signIn(page, player.name);
  await expect(page).toHaveURL(path);
  await hydrated(page);
  await expect(page.getByTestId("balance")).toContainText(String(points));
});

test("the three window events are obeyed and announced", async ({ page, context, player }) => {
  await visit(player.page, "/play");
  const heard = await page.evaluateHandle(() => {
    const heard: string[] = [];
    for (const name of ["session-expiring", "session-expired", "session-refresh"]) {
      addEventListener(name, (event) => "mine" in event || heard.push(name));
    }
    return heard;
  });
  const dispatch = (name: string, detail = {}) =>
    page.evaluate(
      ({ name, detail }) => dispatchEvent(Object.assign(new CustomEvent(name, { detail }), { mine: true })),
      { name, detail },
    );
  const refreshes = requestsTo(context, REFRESH);

  await dispatch("session-expiring", { countdown: 50, message: "Closing for lunch." });
  await expect(page.getByTestId("session-warning")).toContainText("Closing for lunch.");
  await expect(page.getByTestId("session-countdown")).toHaveText(/^0:[45]\d$/);
  await dispatch("session-refresh");
  await expect(page.getByTestId("session-warning")).toBeHidden();
  await dispatch("session-expired");
  await expect(page.getByTestId("session-expired")).toBeVisible();

  expect(refreshes).toHaveLength(1);
  expect(await heard.jsonValue()).toEqual(["session-expiring", "session-refresh", "session-expired"]);
});
