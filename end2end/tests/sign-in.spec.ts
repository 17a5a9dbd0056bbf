// The ways in: the form before and after hydration, and a reset link.

import { becomeVisitor, expect, hydrated, newName, ownServerTest, PASSWORD, submit, test, visit } from "../support";
import { holdBack } from "../support/mishaps";

test("a refusal shows in place and keeps what was typed", async ({ page, newPlayer, consoleCheck }) => {
  consoleCheck.allowStatus(401, 422);
  const { name } = await newPlayer();
  await visit(page, "/");
  for (const [typed, password, button, message] of [
    [name, "not the password", "auth-sign-in", "That name and password do not match."],
    [name.toUpperCase(), PASSWORD, "auth-register", "That name is taken."],
    [newName(), "short", "auth-register", "A password is 8 to 256 characters."],
  ]) {
    await submit(page, { "auth-name": typed, "auth-password": password }, button);
    await expect(page.getByTestId("auth-status")).toHaveText(message);
    await expect(page.getByTestId("auth-name")).toHaveValue(typed);
    await expect(page).toHaveURL("/");
  }
});

test("without a connection the form says so, and can be sent again", async ({ page, context, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  await visit(page, "/");
  await context.setOffline(true);
  await submit(page, { "auth-name": newName(), "auth-password": PASSWORD }, "auth-register");
  await expect(page.getByTestId("auth-status")).toContainText("cannot be reached");
  await context.setOffline(false);
  await page.getByTestId("auth-register").click();
  await expect(page).toHaveURL("/play");
});

test("hydration keeps what was typed, and Enter leads to the page that was asked for", async ({ page, newPlayer }) => {
  const { name } = await newPlayer();
  const release = await holdBack(page, /\.wasm$/);
  await page.goto("/leaderboard?board=week", { waitUntil: "domcontentloaded" });
  await page.getByTestId("auth-name").fill(name);
  await page.getByTestId("auth-password").fill(PASSWORD);
  await page.getByTestId("auth-remember").check();
  release();
  await hydrated(page);

  const request = page.waitForRequest(/login$/);
  await page.getByTestId("auth-password").press("Enter");
  expect((await request).postDataJSON()).toMatchObject({ name, password: PASSWORD, remember: true });
  await expect(page).toHaveURL("/leaderboard?board=week");
});

test.describe("without scripts", () => {
  test.use({ javaScriptEnabled: false });

  test("a refused form comes back with its name and its way onward", async ({ page }) => {
    const name = `100%41 <b>${newName()}`;
    await page.goto("/history");
    await submit(page, { "auth-name": name, "auth-password": "short" }, "auth-register");
    await expect(page.getByTestId("auth-status")).toHaveText("A password is 8 to 256 characters.");
    await expect(page.getByTestId("auth-name")).toHaveValue(name);

    await submit(page, { "auth-password": PASSWORD }, "auth-register");
    await expect(page).toHaveURL("/history");
    await expect(page.getByText("No points yet")).toBeVisible();
  });
});

ownServerTest("a reset link sets a new password, once", async ({ page, newPlayer, server, consoleCheck }) => {
  consoleCheck.allowStatus(422);
  const { name } = await newPlayer();
  const [link] = /\/reset\?token=\S+/.exec(await server.run("reset-password", name))!;
  await visit(page, link);
  await submit(page, { "reset-password": "short" }, "reset-submit");
  await expect(page.getByTestId("auth-status")).toHaveText("A password is 8 to 256 characters.");
  await submit(page, { "reset-password": "a new password" }, "reset-submit");
  await expect(page).toHaveURL("/play");
  await hydrated(page);

  await becomeVisitor(page);
  await visit(page, link);
  await expect(page.getByRole("alert")).toContainText("This link has expired, was already used");
  await expect(page.getByTestId("reset-submit")).toHaveCount(0);

  await page.getByRole("link", { name: "Back to signing in" }).click();
  await submit(page, { "auth-name": name, "auth-password": "a new password" }, "auth-sign-in");
  await expect(page).toHaveURL("/play");
});

test("a reset link without its token says so", async ({ page }) => {
  await visit(page, "/reset");
  await expect(page.getByText("This link is incomplete")).toBeVisible();
  await expect(page.getByTestId("reset-submit")).toHaveCount(0);
});
