// The shop, seasons and corrections, each test in a league of its own.

import { download, expect, ownServerTest, type Player, submit, visit } from "../support";

const test = ownServerTest.extend<{ host: Player }>({
  host: async ({ player, server }, use) => {
    await server.run("make-host", player.name);
    await use(player);
  },
});

test("the last prize goes to one player, the other sees it go, and a refund brings it back", { tag: "@phone" }, async ({ host: { page }, newPlayer }) => {
  const [ada, bo] = [await newPlayer("Ada"), await newPlayer("Bo")];
  for (const pupil of [ada, bo]) {
    await pupil.earnPoints();
    await visit(pupil.page, "/shop");
    await expect(pupil.page.getByText("Nothing for sale yet")).toBeVisible();
  }
  await visit(page, "/host/shop");
  await submit(page, { "prize-name": "A sticker", "prize-price": "7", "prize-stock": "1" }, "prize-add");
  await expect(page.getByTestId("prize")).toContainText("7 points · 1 left");

  await ada.page.getByTestId("prize-buy").click();
  await ada.page.getByTestId("prize-confirm").dblclick();
  await expect(ada.page.getByTestId("request-status")).toHaveText("Bought A sticker for 7 points");
  await expect(ada.page.getByTestId("balance")).toHaveText("3");
  await expect(ada.page.getByTestId("purchase")).toContainText("To collect from your host");
  await expect(bo.page.getByTestId("prize")).toContainText("sold out");
  await expect(bo.page.getByTestId("prize-buy")).toBeDisabled();
  expect((await ada.me()).score).toBe(10);

  await page.getByTestId("purchase-refund").dblclick();
  await expect(ada.page.getByTestId("purchase")).toContainText("Refunded");
  await expect(ada.page.getByTestId("balance")).toHaveText("10");

  await bo.page.getByTestId("prize-buy").click();
  await bo.page.getByTestId("prize-confirm").click();
  await page.getByTestId("purchase-hand-over").click();
  await expect(bo.page.getByTestId("purchase")).toContainText("Handed over");
  await expect(page.getByText("Nothing is waiting to be handed over.")).toBeVisible();
});

test("a host changes a prize and removes it", async ({ host }) => {
  const { page } = host;
  await host.send("POST", "/api/host/prizes", { name: "A sticker", price: 7 });
  await visit(page, "/host/shop");
  await page.getByTestId("prize-edit").click();
  await submit(page, { "prize-new-price": "30", "prize-new-stock": "2" }, "prize-save");
  await expect(page.getByTestId("prize")).toContainText("30 points · 2 left");
  await page.getByTestId("prize-edit").click();
  await page.getByTestId("prize-withdraw").click();
  await expect(page.getByTestId("prize")).toHaveCount(0);
});

test("ending a season keeps its winner and clears an open board", { tag: "@phone" }, async ({ host: { page }, newPlayer }) => {
  const ada = await newPlayer("Ada");
  await ada.earnPoints();
  await visit(ada.page, "/leaderboard?board=season");
  await expect(ada.page.getByTestId("leaderboard-row")).toHaveText(["1Ada You10"]);

  await visit(page, "/host/seasons");
  await submit(page, { "season-name": "Spring" }, "season-begin");
  await page.getByTestId("season-confirm").click();
  await expect(page.getByTestId("season")).toContainText(["SpringThe present season", "won by Ada"]);

  await expect(ada.page.getByRole("heading", { name: "Spring" })).toBeVisible();
  await expect(ada.page.getByText("No points on this board yet")).toBeVisible();
  await ada.page.getByRole("link", { name: "Earlier" }).click();
  await expect(ada.page.getByTestId("leaderboard-row")).toHaveText(["1Ada You10"]);
  await expect(ada.page.getByTestId("balance")).toHaveText("10");

  await visit(page, "/leaderboard?board=season&period=1");
  expect(await download(page, "leaderboard-export")).toContain("1,Ada,Ada,10,10");
});

test("a pasted minus sign takes points, from the balance alone if the host says so", async ({ host: { page }, newPlayer }) => {
  const ada = await newPlayer("Ada");
  await ada.earnPoints();
  await visit(page, "/host");
  await page.getByTestId("host-player").filter({ hasText: "Ada" }).getByTestId("host-manage").click();
  await page.getByTestId("host-changes").selectOption("balance");
  await submit(page, { "host-points": "−3", "host-reason": "A gift sent in error" }, "host-correct");
  await expect(page.getByRole("dialog")).toContainText("Score 10 · Balance 7");
});
