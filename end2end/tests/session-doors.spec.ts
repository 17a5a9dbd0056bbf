import { becomeVisitor, expect, PASSWORD, test, visit } from "../support";
import { expectPaidOnce, holdBack, openReward, requestsTo, signIn } from "../support/mishaps";

test("logout signs every tab out", async ({ page, context, player }) => {
  const tabs = [player.page, await context.newPage()];
  for (const tab of tabs) await visit(tab, "/play");
  await page.getByTestId("logout").click();
  for (const tab of tabs) await expect(tab.getByTestId("auth-name")).toBeVisible();
  expect((await page.request.get("/api/me")).status()).toBe(401);
});

test.describe(() => {
  test.beforeEach(({ consoleCheck }) => {
    consoleCheck.allowStatus(401);
    consoleCheck.allowNetworkErrors();
  });

  test("logout offline holds on the next visit, and revokes that session only", async ({
    page,
    context,
    player,
    request,
  }) => {
    await visit(page, "/play");
    const cookie = (await context.cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
    const oldSession = async () => (await request.get("/api/me", { headers: { cookie } })).status();
    await context.setOffline(true);
    await page.getByTestId("logout").click();
    await expect(page.getByTestId("session-logged-out")).toBeVisible();
    await page.close();
    expect(await oldSession()).toBe(200);

    await context.setOffline(false);
    const later = await context.newPage();
    await visit(later, "/play");
    await expect(later.getByTestId("auth-name")).toBeVisible();
    expect(await oldSession()).toBe(401);
    await signIn(later, player.name);
    expect((await player.me()).id).toBe(player.id);
  });

  test("logout warns of unsent work, which waits for the next sign-in", async ({ page, context, player }) => {
    const { points } = await openReward(player);
    await context.setOffline(true);
    await page.getByTestId("reward-claim").click();
    await page.getByTestId("logout").click();
    await expect(page.getByTestId("logout-warning")).toContainText("One action is not saved yet");
    await page.keyboard.press("Escape");
    await expect(page.getByTestId("logout-warning")).toBeHidden();

    await page.getByTestId("logout").click();
    await page.getByTestId("logout-confirm").click();
    await context.setOffline(false);
    await signIn(page, player.name);
    await expectPaidOnce(player, points);
  });
});

// As they stand in the address: the third is a tab to the server, and the fourth is "%09".
for (const next of ["//host", "/\\host", "/%09/host", "/%2509/host", "/.//host", "javascript:alert(1)"]) {
  test(`?next=${next} stays on this site`, async ({ page, context, player, baseURL }) => {
    await context.route((url) => url.origin !== baseURL, (route) => route.abort());
    await visit(page, `/?next=${next}`);
    await expect(page).toHaveURL("/play");

    await becomeVisitor(page);
    await visit(page, `/?next=${next}`);
    await signIn(page, player.name);
    await expect(page).toHaveURL("/play");
  });
}

test("signing in and out works before the wasm has loaded", async ({ page, context, player }) => {
  await becomeVisitor(page);
  const requests = requestsTo(context, /./);
  await holdBack(context, /\.wasm/);
  await page.goto("/?next=%2Fhistory", { waitUntil: "domcontentloaded" });
  await page.getByTestId("auth-name").fill(player.name);
  await page.getByTestId("auth-password").fill(PASSWORD);
  await page.getByTestId("auth-password").press("Enter");
  await page.waitForURL("/history", { waitUntil: "domcontentloaded" });
  await expect(page.locator("body[data-hydrated]")).toHaveCount(0);
  await expect(page.getByTestId("history-export")).toBeDisabled();

  await page.getByTestId("logout").click();
  await expect(page.getByTestId("auth-name")).toBeVisible();
  expect(requests.map((request) => request.url()).filter((url) => url.includes(PASSWORD.split(" ")[1]))).toEqual([]);
});
