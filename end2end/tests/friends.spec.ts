import { expect, reload, submit, test, visit } from "../support";
import { prepareGift } from "../support/mishaps";

test("two players become friends and exchange a gift", { tag: "@phone" }, async ({ page, player, newPlayer }) => {
  const other = await newPlayer();
  await player.earnPoints();
  await visit(page, "/friends");
  await expect(page.getByText("No friends yet")).toBeVisible();
  await submit(page, { "friend-name": other.name.toUpperCase() }, "friend-add");
  await expect(page.getByTestId("friend-row")).toContainText("Has not answered yet");
  await expect(page.getByTestId("request-status")).toHaveText(`Asked ${other.name} to be friends`);
  await expect(page.getByTestId("friend-name")).toHaveValue("");

  await visit(other.page, "/friends");
  await other.page.getByTestId("friend-accept").click();
  await expect(other.page.getByTestId("friend-row")).toContainText(`${player.name} 10 points`);

  await reload(page);
  await page.getByTestId("friend-gift").click();
  await expect(page.getByTestId("gift-amount")).toBeFocused();
  await submit(page, { "gift-amount": "4" }, "gift-review");
  await expect(page.getByRole("dialog")).toContainText(`4 pointsto ${other.name}`);
  expect((await player.me()).balance).toBe(10);
  await page.getByTestId("gift-confirm").dblclick();
  await expect(page.getByTestId("balance")).toHaveText("6");

  await (await prepareGift(other.page, player.name, 1)).click();
  await expect(other.page.getByTestId("balance")).toHaveText("3");
  expect(await player.me()).toMatchObject({ score: 10, balance: 7 });
});

test("a request can be declined or cancelled, and a friend removed", async ({ page, player, newPlayer }) => {
  const [asker, asked, friend] = [await newPlayer(), await newPlayer(), await newPlayer()];
  await asker.befriend(player);
  await player.befriend(asked);
  await player.befriend(friend);
  await friend.befriend(player);
  await visit(page, "/friends");
  const rows = page.getByTestId("friend-row");
  await page.getByTestId("friend-name").fill("half a na");

  await page.getByTestId("friend-decline").click();
  await expect(rows).toHaveCount(2);
  await page.getByTestId("friend-cancel").click();
  await expect(rows).toHaveCount(1);
  await page.getByTestId("friend-remove").click();
  await page.getByTestId("friend-remove-confirm").click();
  await expect(page.getByText("No friends yet")).toBeVisible();
  await expect(page.getByTestId("friend-name")).toHaveValue("half a na");
});

test("an impossible gift is refused before its confirmation", async ({ page, player, newPlayer, consoleCheck }) => {
  consoleCheck.allowStatus(422);
  const other = await newPlayer();
  await player.earnPoints();
  await visit(page, "/friends");
  for (const [to, amount, reason] of [
    [other.name, "0", "A gift is a whole number of points, 1 or more."],
    [other.name, "11", "You have only 10 points to give."],
    [other.name, "-1", "A gift is a whole number of points, 1 or more."],
    [player.name, "1", "That is you. Choose another player."],
    ["nobody at all", "1", "No player has that name."],
  ]) {
    await submit(page, { "gift-to": to, "gift-amount": amount }, "gift-review");
    await expect(page.getByTestId("gift-notice")).toHaveText(reason);
    await expect(page.getByRole("dialog")).toBeHidden();
  }
});

test("a gift that is not confirmed is not sent", async ({ page, player, newPlayer }) => {
  await player.earnPoints();
  await prepareGift(page, (await newPlayer()).name, 5);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByTestId("gift-review")).toBeFocused();

  await submit(page, { "gift-amount": "2" }, "gift-review");
  await expect(page.getByRole("dialog")).toContainText("2 points");
  await page.getByTestId("dialog-close").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await player.me()).balance).toBe(10);
});
