import { expect, reload, submit, test, visit } from "../support";

test("the filter is in the address, and follows Back", { tag: "@phone" }, async ({ page, player, newPlayer }) => {
  const other = await newPlayer();
  await player.earnPoints();
  await player.give(other, 3);
  await visit(page, "/history");
  const rows = page.getByTestId("history-row");
  const [gift, reward] = [new RegExp(`Gift to ${other.name}.*−37$`), /Easy Binary.*\+1010$/];
  await expect(rows).toHaveText([gift, reward]);

  await page.getByTestId("history-kind").selectOption("Gift sent");
  await page.getByTestId("history-filter").click();
  await expect(page).toHaveURL("/history?kind=gift_sent");
  await expect(rows).toHaveText([gift]);

  await submit(page, { "history-to": "2020-01-01" }, "history-filter");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.goBack();
  await expect(rows).toHaveText([gift]);
  await expect(page.getByTestId("history-to")).toHaveValue("");

  await submit(page, { "history-from": "2020-01-01" }, "history-filter");
  await expect(page).toHaveURL("/history?kind=gift_sent&from=2020-01-01");
  await reload(page);
  await expect(page.getByTestId("history-kind")).toHaveValue("gift_sent");
  await expect(rows).toHaveText([gift]);

  await page.getByRole("link", { name: "Clear the filter" }).click();
  await expect(rows).toHaveText([gift, reward]);
  await expect(page.getByTestId("history-kind")).toHaveValue("");
});

test("a long history comes in pages that keep the filter", async ({ page, player, newPlayer }) => {
  const other = await newPlayer();
  await player.earnPoints("binary", "hard");
  for (let gifts = 0; gifts < 27; gifts++) await player.give(other, 1);
  await visit(page, "/history?kind=gift_sent");
  const rows = page.getByTestId("history-row");
  await expect(rows).toHaveCount(25);
  await expect(page.getByText("27 entries")).toBeVisible();

  await page.getByTestId("page-next").click();
  await expect(rows).toHaveText([/−148$/, /−149$/]);
  await expect(page.getByTestId("page-next")).toHaveCount(0);
  await page.getByTestId("page-first").click();
  await expect(rows).toHaveCount(25);
});

test("a mistyped address says what is wrong, and leaves the filter usable", async ({ player, consoleCheck }) => {
  consoleCheck.allowStatus(400);
  const { page } = player;
  await visit(page, "/history?from=20271-01-31");
  await expect(page.getByTestId("read-error")).toHaveText("The value of “from” in the address is not valid.");
  await visit(page, "/history?kind=prizes");
  await expect(page.getByTestId("read-error")).toHaveText("The value of “kind” in the address is not valid.");
  await page.getByTestId("history-filter").click();
  await expect(page.getByText("No points yet")).toBeVisible();
});

test("a mistyped year is caught in the form", async ({ player: { page } }) => {
  await visit(page, "/history");
  const from = page.getByTestId("history-from");
  for (const date of ["20271-01-31", "0027-01-31"]) {
    await submit(page, { "history-from": date }, "history-filter");
    // The browser points at the field, with its own words.
    await expect(from).toBeFocused();
    await expect(page).toHaveURL("/history");
  }
  await expect(page.getByTestId("read-error")).toHaveCount(0);
});
