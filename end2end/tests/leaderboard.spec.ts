import { expect, ownServerTest as test, PASSWORD, visit } from "../support";

test("ties share a rank, gifts move none, and friends have their own board", async ({ newPlayer }) => {
  const [ada, bo, cy] = [await newPlayer("Ada"), await newPlayer("Bo"), await newPlayer("Cy")];
  const { page } = cy;
  await visit(page, "/leaderboard?board=week");
  await expect(page.getByText("No points on this board yet")).toBeVisible();

  await ada.earnPoints("binary", "medium");
  await bo.earnPoints("binary", "medium");
  await cy.earnPoints();
  await ada.give(cy, 20);
  await ada.befriend(cy);
  await cy.befriend(ada);

  const rows = page.getByTestId("leaderboard-row");
  const boards = page.getByRole("navigation", { name: "Boards" });
  const everyone = [/^1(Ada|Bo) +25$/, /^1(Ada|Bo) +25$/, "3Cy You10"];
  for (const [name, expected] of [
    ["All time", everyone],
    ["Friends", ["1Ada 25", "2Cy You10"]],
    ["This week", everyone],
  ] as const) {
    await boards.getByRole("link", { name }).click();
    await expect(rows).toHaveText([...expected]);
    await expect(boards.locator("[aria-current]")).toHaveText(name);
  }
});

test("the player's own row is in view, however far down", { tag: "@phone" }, async ({ page, player, request }) => {
  for (let index = 0; index < 20; index++) {
    await request.post("/api/auth/register", { data: { name: `Rival ${index}`, password: PASSWORD } });
    await expect(await request.post("/api/daily-bonus", { data: {} })).toBeOK();
  }
  await visit(page, "/leaderboard");
  const own = page.getByTestId("leaderboard-row").last();
  await expect(own).toHaveText(`21${player.name} You0`);
  await expect(own).toBeInViewport({ ratio: 0.95 });
});
