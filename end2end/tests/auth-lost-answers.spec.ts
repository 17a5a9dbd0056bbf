// Writes under /api/auth/ that take effect, but whose answer never reaches the page.

import type { Page } from "@playwright/test";
import { expect, newName, ownServerTest, PASSWORD, reload, submit, test, visit } from "../support";
import { dedupCli, loseResponse } from "../support/mishaps";

const NEW_PASSWORD = "a brand new password";

/** Passes the next `times` requests to `url` on from outside the browser, which so gets not even their cookies. */
async function loseAnswers(page: Page, url: RegExp, times = 1): Promise<number[]> {
  const statuses: number[] = [];
  await page.route(
    url,
    async (route) => {
      const request = route.request();
      const [headers, body] = [await request.allHeaders(), request.postData()];
      statuses.push((await fetch(request.url(), { method: "POST", headers, body, redirect: "manual" })).status);
      await route.abort();
    },
    { times },
  );
  return statuses;
}

async function signsIn(page: Page, name: string, password: string): Promise<boolean> {
  const url = new URL("/api/auth/login", page.url());
  const headers = { "Content-Type": "application/json" };
  return (await fetch(url, { method: "POST", headers, body: JSON.stringify({ name, password }) })).ok;
}

test.beforeEach(({ consoleCheck }) => consoleCheck.allowNetworkErrors());

for (const [what, lose] of [["the whole answer", loseAnswers], ["its body", loseResponse]] as const) {
  test(`registering signs the player in when ${what} is lost`, async ({ page }) => {
    await visit(page, "/?next=%2Fhistory");
    await lose(page, /register$/);
    await submit(page, { "auth-name": newName(), "auth-password": PASSWORD }, "auth-register");
    await expect(page).toHaveURL("/history");
  });

  test(`deleting an account says that it is gone when ${what} is lost`, async ({ page, player, consoleCheck }) => {
    consoleCheck.allowStatus(401);
    await visit(page, "/profile");
    await lose(page, /delete-account$/);
    await page.getByTestId("delete-account").click();
    await submit(page, { "delete-password": PASSWORD }, "delete-confirm");
    await expect(page.getByTestId("auth-notice")).toHaveText("Your account has been deleted.");
    expect(await signsIn(page, player.name, PASSWORD)).toBe(false);
  });
}

test("when every answer is lost, the form admits its doubt, and registering again works after a reload", async ({ page, consoleCheck }) => {
  consoleCheck.allowStatus(422);
  const name = newName();
  await visit(page, "/");
  const statuses = await loseAnswers(page, /register$/, 3);
  await submit(page, { "auth-name": name, "auth-password": PASSWORD }, "auth-register");
  await expect(page.getByTestId("auth-status")).toContainText("may or may not have worked");
  expect(statuses).toEqual([200, 200, 200]);

  await reload(page);
  await submit(page, { "auth-name": name, "auth-password": "another password" }, "auth-register");
  await expect(page.getByTestId("auth-status")).toHaveText("That name is taken.");
  await submit(page, { "auth-password": PASSWORD }, "auth-register");
  await expect(page).toHaveURL("/play");
});

test("a captive portal's page is not taken for a changed password", async ({ page, player }) => {
  await visit(page, "/profile");
  await page.route(/auth\/password$/, (route) => route.fulfill({ contentType: "text/html", body: "<p>Welcome" }));
  await submit(page, { "password-current": PASSWORD, "password-new": NEW_PASSWORD }, "password-save");
  await expect(page.getByTestId("auth-status")).toContainText("cannot be reached");
  expect(await signsIn(page, player.name, PASSWORD)).toBe(true);
});

ownServerTest.describe(() => {
  ownServerTest("a password change is reported as done, and neither password is stored", async ({ page, player, server }) => {
    await visit(page, "/profile");
    const statuses = await loseAnswers(page, /auth\/password$/);
    await submit(page, { "password-current": PASSWORD, "password-new": NEW_PASSWORD }, "password-save");
    await expect(page.getByTestId("auth-status")).toHaveText("Password changed");
    expect(statuses).toEqual([204]);
    expect(await signsIn(page, player.name, NEW_PASSWORD)).toBe(true);

    const inBrowser = await page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }, document.cookie]));
    for (const secret of [PASSWORD, NEW_PASSWORD]) expect(inBrowser).not.toContain(secret);
    expect((await dedupCli(server, "KEYS", "*dedup*")).trim()).toBe("");
  });

  ownServerTest("a reset link still signs its player in", async ({ page, newPlayer, server }) => {
    const { name } = await newPlayer();
    const [link] = /\/reset\?token=\S+/.exec(await server.run("reset-password", name))!;
    await visit(page, link);
    const statuses = await loseAnswers(page, /reset-password$/);
    await submit(page, { "reset-password": NEW_PASSWORD }, "reset-submit");
    await expect(page).toHaveURL("/play");
    expect(statuses).toEqual([200]);
  });

  ownServerTest("the host link still leads to the host's page, where a join code is saved", async ({ player: { page }, server }) => {
    const [link] = /\/host\?token=\S+/.exec(server.output)!;
    await visit(page, link);
    const appointed = await loseAnswers(page, /become-host$/);
    await page.getByTestId("host-become").click();
    await expect(page).toHaveURL("/host");

    await reload(page);
    const saved = await loseAnswers(page, /join-code$/);
    await submit(page, { "host-join-code": "tuesday" }, "host-join-code-save");
    await expect(page.getByTestId("auth-status")).toHaveAttribute("data-state", "COMPLETED");
    expect([...appointed, ...saved]).toEqual([204, 204]);
  });
});
