// A host's term, from a pasted class list to a season's end, and the ways in for a class.

import { becomeVisitor, expect, ownServerTest, PASSWORD, submit, type Player, visit } from "../support";
import { expectAccessible } from "../support/axe";

const test = ownServerTest.extend<{ host: Player }>({
  host: async ({ player, server }, use) => {
    await server.run("make-host", player.name);
    await use(player);
  },
});

test("from a pasted list through a purchase and its refund to the season's end", { tag: "@phone" }, async ({ host: { page }, newPlayer }) => {
  await visit(page, "/host");
  await page.getByRole("link", { name: "Class list" }).click();
  const makeCards = async (text: string, previewed: RegExp[]) => {
    await submit(page, { "class-text": text }, "class-preview");
    await expect(page.getByTestId("class-name")).toHaveText(previewed);
    await page.getByTestId("class-make").click();
    return page.getByTestId("class-card").filter({ hasText: "Ada Lovelace" }).locator("code").innerText();
  };
  const pasted = "No.\tFirst name\tSurname\n\n1\t Ada \tLovelace\n2\tZoë\tO'Brien\n";
  const phrase = await makeCards(pasted, [/^Ada LovelaceNew$/, /^Zoë O'BrienNew$/]);
  await expect(page.getByTestId("class-qr-code")).toHaveCount(2);
  await expectAccessible(page);
  expect(await makeCards("ada lovelace", [/same card again/])).toBe(phrase);
  await page.emulateMedia({ media: "print" });
  await expect(page.getByTestId("class-text")).toBeHidden();
  await expect(page.getByTestId("class-card")).toBeVisible();
  await page.emulateMedia({ media: "screen" });

  const pupil = await newPlayer();
  await becomeVisitor(pupil.page);
  await visit(pupil.page, "/");
  await submit(pupil.page, { "auth-name": "Ada Lovelace", "auth-password": phrase }, "auth-sign-in");
  await expect(pupil.page).toHaveURL("/play");
  await pupil.earnPoints();

  await visit(page, "/host/shop");
  await submit(page, { "prize-name": "A sticker", "prize-price": "7" }, "prize-add");
  await visit(pupil.page, "/rewards");
  await pupil.page.getByRole("link", { name: "Shop" }).click();
  await pupil.page.getByTestId("prize-buy").click();
  await pupil.page.getByTestId("prize-confirm").click();
  await expect(pupil.page.getByTestId("balance")).toHaveText("3");
  await expectAccessible(pupil.page);
  await expectAccessible(page);
  await page.getByTestId("purchase-refund").click();
  await expect(pupil.page.getByTestId("balance")).toHaveText("10");

  await visit(page, "/host/seasons");
  await submit(page, { "season-name": "Spring" }, "season-begin");
  await page.getByTestId("season-confirm").click();
  await expect(page.getByTestId("season").last()).toContainText("won by Ada Lovelace");
  await expectAccessible(page);
});

test("on an invitation Enter joins, and the password can be shown", { tag: "@phone" }, async ({ host: { page } }) => {
  await visit(page, "/host");
  const invitation = await page.getByTestId("host-invitation").inputValue();
  await becomeVisitor(page);
  await visit(page, invitation);
  await page.getByTestId("auth-name").fill("Newcomer");
  await page.getByTestId("auth-password").fill(PASSWORD);
  await page.getByRole("button", { name: "Show" }).click();
  await expect(page.getByTestId("auth-password")).toHaveAttribute("type", "text");
  await page.getByTestId("auth-password").press("Enter");
  await expect(page).toHaveURL("/play");
});

test("a join code that was set after the page loaded gets its field", async ({ host, newPlayer, consoleCheck }) => {
  consoleCheck.allowStatus(422);
  const { page } = await newPlayer();
  await becomeVisitor(page);
  await visit(page, "/");
  await expect(page.getByTestId("auth-join-code")).toBeHidden();
  await expect(await host.page.request.post("/api/auth/join-code", { data: { code: "owls" } })).toBeOK();

  await submit(page, { "auth-name": "Newcomer", "auth-password": PASSWORD }, "auth-register");
  await submit(page, { "auth-join-code": "owls" }, "auth-register");
  await expect(page).toHaveURL("/play");
});

test("the host locks names and hides Flow, and a changed form no longer says that it was saved", async ({ host: { page }, newPlayer }) => {
  const pupil = await newPlayer();
  await visit(pupil.page, "/profile");
  await visit(page, "/host");
  await page.getByTestId("host-names").uncheck();
  await page.getByTestId("host-flow").uncheck();
  await page.getByTestId("host-switches-save").click();
  await expect(page.getByText("Changed what players may do")).toBeVisible();

  await expect(pupil.page.getByTestId("profile-save")).toBeDisabled();
  await expect(pupil.page.getByRole("link", { name: "Flow" })).toBeHidden();
  await expect(page.getByRole("link", { name: "Flow" })).toBeVisible();
  await page.getByTestId("host-flow").check();
  await expect(page.getByText("Changed what players may do")).toBeHidden();
});

test("the table sorts, a player is made a host, and a banned player is told so", async ({ host: { page }, newPlayer, consoleCheck }) => {
  consoleCheck.allowStatus(401);
  const [ada, zed] = [await newPlayer("Ada"), await newPlayer("Zed")];
  await zed.earnReward();
  await visit(ada.page, "/play");
  await visit(page, "/host");
  await page.getByRole("link", { name: "To claim" }).click();
  await expect(page.getByTestId("host-player").first()).toHaveText(/^Zed\s*010/);

  await page.getByTestId("host-manage").filter({ hasText: "Ada" }).click();
  await page.getByTestId("host-role").click();
  await expect(ada.page.getByRole("link", { name: "Host" })).toBeVisible();
  await expect(page.getByTestId("host-role")).toHaveText("Remove the role");
  await page.getByTestId("host-ban").click();
  await expect(ada.page.getByTestId("session-expired")).toContainText("The host has suspended this account.");
  await ada.page.getByTestId("session-sign-in").click();
  await expect(ada.page.getByTestId("auth-notice")).toHaveText("The host has suspended this account.");
});

test("a gift typed to a friend's display name goes to the friend, and names are suggested", { tag: "@phone" }, async ({ page, player, newPlayer }) => {
  const friend = await newPlayer("sam.k");
  await newPlayer("Sam");
  await friend.send("PUT", "/api/me", { display_name: "Sam" });
  await Promise.all([player.befriend(friend), friend.befriend(player), player.earnPoints()]);
  await visit(page, "/friends");

  await submit(page, { "gift-to": "Sam", "gift-amount": "4" }, "gift-review");
  await expect(page.getByRole("dialog")).toContainText(/to Sam @sam\.k\s*Your friend/);
  await page.getByTestId("dialog-close").click();

  await expect(page.getByTestId("suggestion")).toHaveText([/@sam\.k\s*Friend/, /^Sam\s*$/]);
  await page.getByTestId("suggestion").last().click();
  await page.getByTestId("gift-review").click();
  await expect(page.getByRole("dialog")).toContainText("Not one of your friends");
});
