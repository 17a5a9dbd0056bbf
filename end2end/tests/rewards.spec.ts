import { expect, floodTest, reload, test, visit } from "../support";

test("the daily bonus pays once", { tag: "@phone" }, async ({ page, player }) => {
  const { bonus } = await player.get<{ bonus: { points: number } }>("/api/rewards");
  await visit(page, "/rewards");
  await expect(page.getByText("Nothing to claim")).toBeVisible();
  await expect(page.getByTestId("streak")).toHaveText("0 days");

  await page.getByTestId("bonus-claim").dblclick();
  await expect(page.getByTestId("balance")).toHaveText(String(bonus.points));
  await expect(page.getByTestId("request-status")).toHaveAttribute("data-state", "COMPLETED");

  await reload(page);
  await expect(page.getByText("Claimed", { exact: true })).toBeVisible();
  await expect(page.getByTestId("bonus-claim")).toHaveCount(0);
  await expect(page.getByTestId("balance")).toHaveText(String(bonus.points));
});

test("a claimed reward keeps its row until the next visit", { tag: "@phone" }, async ({ page, player }) => {
  await player.earnReward("binary", "easy");
  await player.earnReward("sudoku", "medium");
  await visit(page, "/rewards");
  const rows = page.getByTestId("reward-row");
  await expect(rows).toHaveText([/Medium Sudoku25 points/, /Easy Binary10 points/]);
  await expect(page.getByTestId("streak")).toHaveText("1 day");
  const place = () => rows.last().evaluate((row: HTMLElement) => row.offsetTop);
  const before = await place();

  await rows.first().getByTestId("reward-claim").dblclick();
  await expect(page.getByTestId("balance")).toHaveText("25");
  await expect(rows).toHaveText([/Claimed$/, /Claim$/]);
  expect(await place()).toBe(before);

  await page.getByTestId("reward-claim").click();
  await expect(page.getByTestId("balance")).toHaveText("35");
  await reload(page);
  await expect(page.getByText("Nothing to claim")).toBeVisible();
});

test("Claim all pays every reward and the bonus, and says the sum", { tag: "@phone" }, async ({ page, player }) => {
  await player.earnReward("binary", "easy");
  await player.earnReward("sudoku", "medium");
  await visit(page, "/rewards");
  await page.getByTestId("reward-claim-all").dblclick();

  await expect(page.getByTestId("request-status")).toHaveText("Claimed 40 points");
  await expect(page.getByTestId("balance")).toHaveText("40");
  await expect(page.getByText("Claimed", { exact: true })).toHaveCount(3);
  await expect(page.getByTestId("reward-claim-all")).toBeDisabled();
});

floodTest("a reward that a newer one pushes off the list can still be claimed", async ({ page, player }) => {
  for (let earned = 0; earned < 100; earned++) await player.earnReward("binary", "easy");
  await visit(page, "/rewards");
  await player.earnReward("sudoku", "medium");
  await page.evaluate(() => window.dispatchEvent(new Event("online")));
  const rows = page.getByTestId("reward-row");
  await expect(rows).toHaveCount(101);
  await expect(page.getByTestId("reward-claim")).toHaveCount(101);
  await expect(page.getByText("101 are waiting in all")).toBeVisible();

  await rows.nth(99).getByTestId("reward-claim").click();
  await expect(page.getByTestId("balance")).toHaveText("10");
  await expect(rows.nth(99)).toHaveText(/Claimed$/);
});
