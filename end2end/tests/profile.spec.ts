import { expect, PASSWORD, submit, test, visit } from "../support";
import { blockEvents } from "../support/live";

test("a display name set to A, B, A ends as A, and stays text", { tag: "@phone" }, async ({ page, player }) => {
  await visit(page, "/profile");
  await page.getByTestId("password-new").fill("half typed");
  for (const name of ["<b>Ada</b>", "آدا", "<b>Ada</b>"]) {
    await submit(page, { "profile-name": name }, "profile-save");
    await expect(page.getByRole("heading", { name: `${name} @${player.name}` })).toBeVisible();
    await expect(page.getByTestId("request-status")).toHaveText(`Others now see you as ${name}`);
  }
  await expect(page.getByTestId("password-new")).toHaveValue("half typed");
  expect((await player.me()).display_name).toBe("<b>Ada</b>");
});

test("a change from elsewhere is not undone unseen", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowStatus(422);
  await blockEvents(page);
  await visit(page, "/profile");
  await player.send("PUT", "/api/me", { display_name: "From the phone" });
  await submit(page, { "profile-name": "From the laptop" }, "profile-save");
  await expect(page.getByTestId("request-status")).toContainText("changed somewhere else");
  await expect(page.getByRole("heading", { name: "From the phone" })).toBeVisible();

  await page.getByTestId("profile-save").click();
  await expect(page.getByRole("heading", { name: "From the laptop" })).toBeVisible();
});

test("the chart draws the score", async ({ page, player }) => {
  await visit(page, "/profile");
  await expect(page.getByText("No points yet")).toBeVisible();
  await player.earnPoints();
  await visit(page, "/profile");
  await expect(page.getByTestId("profile-chart")).toHaveAccessibleName(/^Your score, from 0 on .* to 10 on /);
});

test("a new password ends the other sign-ins", async ({ page, player, request, consoleCheck }) => {
  consoleCheck.allowStatus(422);
  const signIn = (password: string) => request.post("/api/auth/login", { data: { name: player.name, password } });
  await expect(await signIn(PASSWORD)).toBeOK();
  await visit(page, "/profile");

  await submit(page, { "password-current": "a wrong guess", "password-new": "a new password" }, "password-save");
  await expect(page.getByTestId("auth-status")).toHaveAttribute("data-state", "FAILED");
  await submit(page, { "password-current": PASSWORD }, "password-save");
  await expect(page.getByTestId("auth-status")).toHaveText("Password changed");
  await expect(page.getByTestId("password-new")).toHaveValue("");

  expect((await request.get("/api/me")).status()).toBe(401);
  expect((await player.me()).name).toBe(player.name);
  await expect(await signIn("a new password")).toBeOK();
});

test("deleting an account takes its password", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowStatus(401, 422);
  await visit(page, "/profile");
  await page.getByTestId("delete-account").click();
  await submit(page, { "delete-password": "a wrong guess" }, "delete-confirm");
  await expect(page.getByTestId("auth-status")).toHaveAttribute("data-state", "FAILED");
  await submit(page, { "delete-password": PASSWORD }, "delete-confirm");
  await expect(page).toHaveURL("/");

  await submit(page, { "auth-name": player.name, "auth-password": PASSWORD }, "auth-sign-in");
  await expect(page.getByTestId("auth-status")).toHaveText("That name and password do not match.");
});
