// What a player is told when a sign-in ends, and where the next sign-in leads.

import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { expect, hydrated, ownServerTest as test, PASSWORD, submit, visit } from "../support";
import { holdBack, lapse, signIn } from "../support/mishaps";

const HOUR = 3_600_000;

test.beforeEach(({ consoleCheck }) => {
  consoleCheck.allowStatus(401);
  consoleCheck.allowNetworkErrors();
});

/** Makes an open page find out that its session is over, as it does when the device comes online. */
async function noticeExpiry(page: Page): Promise<void> {
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await expect(page.getByTestId("session-expired")).toBeVisible();
}

async function goToSignIn(page: Page): Promise<void> {
  await page.getByTestId("session-sign-in").click();
  await expect(page.getByTestId("auth-name")).toBeVisible();
}

test("signing out before the wasm has loaded signs the other tabs out too", async ({ page, context, player }) => {
  await player.earnPoints();
  await visit(page, "/history");
  await expect(page.getByTestId("history-row")).toBeVisible();
  const slow = await context.newPage();
  await holdBack(slow, /\.wasm/);
  await slow.goto("/play", { waitUntil: "domcontentloaded" });
  await slow.getByTestId("logout").click();

  for (const tab of [slow, page]) {
    await expect(tab.getByTestId("auth-name")).toBeVisible();
    await expect(tab).toHaveURL("/");
    await expect(tab.getByTestId("auth-notice")).toHaveCount(0);
  }
});

test("the sign-in page says that the session has expired", { tag: "@phone" }, async ({ page, player, server }) => {
  await lapse(server, "sessions");
  await visit(page, "/history");
  await expect(page.getByTestId("auth-notice")).toContainText("Your session has expired");
  await signIn(page, player.name);
  await expect(page).toHaveURL("/history");

  await page.context().setOffline(true);
  await page.getByTestId("logout").click();
  await page.context().setOffline(false);
  await expect(page.getByTestId("auth-name")).toBeVisible();
  await expect(page.getByTestId("auth-notice")).toHaveCount(0);
  await page.reload();
  await expect(page.getByTestId("auth-notice")).toHaveCount(0);
});

test("a different player is not led to the first one's puzzle, in any tab", async ({ context, player, newPlayer, server }) => {
  const other = await newPlayer();
  const path = `/puzzles/${(await player.nextPuzzle()).id}`;
  const tabs = [player.page, await context.newPage(), await context.newPage()];
  const [first, onPuzzle, onSignIn] = tabs;
  for (const tab of tabs) await visit(tab, path);
  await lapse(server, "sessions");
  await onSignIn.reload();
  await noticeExpiry(first);
  await goToSignIn(first);

  await signIn(first, other.name);
  await expect(first).toHaveURL("/play");
  await expect(onPuzzle).toHaveURL("/play");
  await signIn(onSignIn, other.name);
  await expect(onSignIn).toHaveURL("/play");
});

test("each of two expired tabs goes back to its own page", async ({ page, context, player, server }) => {
  const other = await context.newPage();
  await visit(page, "/play");
  await visit(other, "/history?kind=reward");
  await lapse(server, "sessions");
  await noticeExpiry(page);
  await noticeExpiry(other);
  // The other tab's page is the one that the browser has stored last.
  await page.evaluate((id) => localStorage.setItem(`redirect_after_auth:${id}`, "/history?kind=reward"), player.id);
  await goToSignIn(page);

  await signIn(page, player.name);
  await expect(other.getByTestId("session-expired")).toHaveCount(0);
  await hydrated(other);
  await expect(other).toHaveURL("/history?kind=reward");
  await expect(page).toHaveURL("/play");
});

test("a player who is busy offline is not told that they are away", { tag: "@phone" }, async ({ page, context, player, server }) => {
  await page.clock.install();
  const puzzle = await player.nextPuzzle();
  await visit(page, `/puzzles/${puzzle.id}`);
  const warned = await page.evaluateHandle(() => ({
    promise: new Promise<void>((resolve) => addEventListener("session-expiring", () => resolve())),
  }));
  await context.setOffline(true);
  await lapse(server, "sessions", 150);
  await page.clock.fastForward(HOUR - 150_000);
  await page.getByTestId(`cell-${puzzle.givens.indexOf(".")}`).press("1");
  await page.clock.fastForward(40_000);
  await warned.evaluate(({ promise }) => promise);

  const cell = page.getByTestId(`cell-${puzzle.givens.lastIndexOf(".")}`);
  await cell.click();
  await expect(cell).not.toBeEmpty();
  await expect(page.getByTestId("session-warning")).toHaveCount(0);

  await context.setOffline(false);
  const secondsLeft = async () => {
    const response = await page.request.get("/api/auth/session", { headers: { "X-Background": "1" } });
    return ((await response.json()) as { expires_in: number }).expires_in;
  };
  await expect.poll(secondsLeft).toBeGreaterThan(3500);
});

test("the warning closes without a connection, and so does the notice after it", { tag: "@phone" }, async ({ page, context, player }) => {
  await page.clock.install();
  await visit(player.page, "/play");
  await context.setOffline(true);
  await page.clock.fastForward(HOUR - 100_000);
  await page.getByTestId("session-stay").click();
  await expect(page.getByTestId("session-offline")).toContainText("cannot be reached");
  await expect(page.getByTestId("session-warning")).toHaveCount(0);

  await page.clock.fastForward(120_000);
  await page.getByTestId("session-expired").getByTestId("session-hide").click();
  await expect(page.getByTestId("session-expired")).toBeHidden();
});

test.describe("with an idle time that is shorter than the usual warning", () => {
  test.use({ settings: { SESSION_IDLE_SECS: "90" } });

  test("the warning comes late enough to be closed", async ({ page, player, server }) => {
    await page.clock.install();
    await visit(player.page, "/play");
    await expect(page.getByTestId("session-warning")).toHaveCount(0);
    await lapse(server, "sessions", 40);
    await page.clock.fastForward(50_000);
    await page.getByTestId("session-stay").click();
    await expect(page.getByTestId("session-warning")).toHaveCount(0);
    await expect(page.getByTestId("session-offline")).toHaveCount(0);
  });
});

test("a host's export after an expiry arrives once they have signed in", async ({ page, player, server }) => {
  await server.run("make-host", player.name);
  await visit(page, "/host");
  const saved: string[] = [];
  page.on("download", (file) => saved.push(file.suggestedFilename()));
  // The page has not noticed the expiry yet.
  await page.route(/\/api\/(events|auth\/session)/, (route) => route.abort());
  await lapse(server, "sessions");
  await page.getByTestId("host-standings").click();
  await expect(page.getByTestId("auth-notice")).toBeVisible();

  const download = page.waitForEvent("download");
  await submit(page, { "auth-name": player.name, "auth-password": PASSWORD }, "auth-sign-in");
  expect(await readFile(await (await download).path(), "utf8")).toContain(`1,${player.name}`);
  await expect(page).toHaveURL("/host");
  await expect(page.getByTestId("host-standings")).toBeVisible();
  expect(saved).toEqual([expect.stringMatching(/^solveonce-standings-.*\.csv$/)]);
});
