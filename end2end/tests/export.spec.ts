import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { expect, floodTest, ownServerTest, test, visit } from "../support";
import { holdBack } from "../support/mishaps";

const HEADER = "\ufeffsequence,at,player,kind,points,balance,note,receipt";
const NEXT_PAGE = /\/api\/history\?.*cursor=/;

/** Exports the history, and returns the lines after the header. */
async function exportedLines(page: Page, meanwhile = async () => {}): Promise<string[]> {
  const saving = page.waitForEvent("download");
  await page.getByTestId("history-export").click();
  await meanwhile();
  const download = await saving;
  expect(download.suggestedFilename()).toMatch(/^solveonce-history-\d{4}-\d\d-\d\d\.csv$/);
  const [header, ...lines] = (await readFile(await download.path(), "utf8")).split("\r\n");
  expect([header, lines.pop()]).toEqual([HEADER, ""]);
  return lines;
}

/** A line without its sequence, time and receipt. */
function middle(line: string): string {
  return line.replace(/^\d+,\d{4}-[^,]+,(.*),[^,]+$/, "$1");
}

ownServerTest("awkward names stay text, and a negative amount stays a number", async ({ newPlayer }) => {
  const [formula, zoe] = [await newPlayer("=1+1"), await newPlayer('Zoë, "李"')];
  await formula.earnPoints("binary", "hard");
  await formula.send("POST", "/api/transfers", { to: zoe.name, amount: 42 });

  await visit(formula.page, "/history");
  expect((await exportedLines(formula.page)).map(middle)).toEqual([
    `'=1+1,gift_sent,-42,8,"Zoë, ""李"""`,
    expect.stringMatching(/^'=1\+1,reward,50,50,/),
  ]);
  await visit(zoe.page, "/history");
  expect((await exportedLines(zoe.page)).map(middle)).toEqual([`"Zoë, ""李""",gift_received,42,42,'=1+1`]);
});

floodTest("the export holds every page of what matches the filter, and shows its progress", async ({
  page,
  player,
  newPlayer,
}) => {
  test.slow();
  const [friend, gifts] = [await newPlayer(), 1005];
  for (let earned = 0; earned < gifts; ) earned += await player.earnPoints("binary", "expert");
  for (let sent = 0; sent < gifts; sent += 15) {
    const gift = () => player.send("POST", "/api/transfers", { to: friend.name, amount: 1 });
    await Promise.all(Array.from({ length: 15 }, gift));
  }

  await visit(page, "/history?kind=gift_sent");
  const release = await holdBack(page, NEXT_PAGE);
  const lines = await exportedLines(page, async () => {
    await expect(page.getByTestId("export-progress")).toHaveText(`Exporting… 1000 of ${gifts}`);
    release();
  });
  expect(new Set(lines).size).toBe(gifts);
  expect(lines.filter((line) => !line.includes(",gift_sent,-1,"))).toEqual([]);
  await expect(page.getByTestId("export-progress")).toHaveText(`Exported ${gifts} rows`);
});

test("an export that fails says so, saves nothing, and can be tried again", async ({ page, player, consoleCheck }) => {
  consoleCheck.allowStatus(503);
  await player.earnPoints();
  await visit(page, "/history");
  let downloads = 0;
  page.on("download", () => downloads++);
  const unavailable = { status: 503, headers: { "Retry-After": "0" } };
  await page.route(/\/api\/history/, (route) => route.fulfill(unavailable), { times: 4 });
  await page.getByTestId("history-export").click();
  await expect(page.getByTestId("export-progress")).toContainText("Nothing was exported.");

  expect(await exportedLines(page)).toHaveLength(1);
  expect(downloads).toBe(1);
});

test("the export follows a filter that is chosen but not yet applied", async ({ page, player, newPlayer }) => {
  await player.earnPoints();
  await player.give(await newPlayer(), 3);
  await visit(page, "/history");
  await page.getByTestId("history-kind").selectOption("Gift sent");

  expect(await exportedLines(page)).toEqual([expect.stringContaining(",gift_sent,-3,")]);
  await expect(page).toHaveURL("/history?kind=gift_sent");
  await expect(page.getByTestId("history-row")).toHaveCount(1);
});
