// Actions that are made without a connection are kept, and go out in order.

import { closeTab, expect, submit, test, visit } from "../support";
import { cell, emptyCells, openPuzzle, readGrid } from "../support/board";
import { CLAIM, expectPaidOnce, holdBack, prepareGift, requestsTo, statusIn } from "../support/mishaps";
import { fillGrid, solve, wrongAnswer } from "../support/solve";

const SUBMISSIONS = /\/submissions$/;

test.beforeEach(({ consoleCheck }) => consoleCheck.allowNetworkErrors());

test("a puzzle is solved and claimed offline, and paid on the next visit", { tag: "@phone" }, async ({
  page,
  context,
  player,
}) => {
  const puzzle = await openPuzzle(player);
  await context.setOffline(true);
  await fillGrid(page, puzzle, solve(puzzle));
  await page.getByTestId("puzzle-submit").click();
  await page.getByTestId("reward-claim").click();
  await expect(page.getByRole("main").getByTestId("request-status")).toHaveText("Waiting for a connection");
  await expect(page.getByTestId("tray-row")).toHaveCount(2);
  await closeTab(page);
  await context.setOffline(false);

  const later = await context.newPage();
  await visit(later, "/play");
  await expect(later.getByTestId("tray-row")).toHaveText([/Claimed 10 points for Easy Binary/]);
  await expect(later.getByTestId("tray-row")).toBeInViewport();
  await expectPaidOnce(player, 10, later);
});

test("cancelling an answer gives the grid back, and takes its claim along", async ({ page, context, player }) => {
  const puzzle = await openPuzzle(player);
  const [claims, empty] = [requestsTo(context, CLAIM), emptyCells(puzzle)[0]];
  await context.setOffline(true);
  await fillGrid(page, puzzle, solve(puzzle));
  await page.getByTestId("puzzle-submit").click();
  await page.getByTestId("reward-claim").click();
  await cell(page, empty).press("Delete");
  expect(await readGrid(page)).toBe(solve(puzzle));

  await expect(page.getByTestId("tray-row")).toHaveCount(2);
  await page.getByTestId("tray-cancel").first().click();
  await expect(statusIn(page, "FAILED")).toContainText("Not sent");
  await context.setOffline(false);
  await page.getByTestId("puzzle-submit").click();
  await expect(page.getByTestId("reward-claim")).toBeEnabled();
  expect(claims).toHaveLength(0);
});

for (const line of ["absent", "slow"]) {
  test(`a mended answer follows a wrong one while the connection is ${line}`, async ({ page, context, player }) => {
    const puzzle = await openPuzzle(player);
    const [wrong, right, mistake] = [wrongAnswer(puzzle), solve(puzzle), emptyCells(puzzle)[0]];
    const sent = requestsTo(context, SUBMISSIONS);
    const release = await holdBack(page, SUBMISSIONS);
    await context.setOffline(line === "absent");
    await fillGrid(page, puzzle, wrong);
    await page.getByTestId("puzzle-submit").click();
    await cell(page, mistake).press(right[mistake]);
    await page.getByTestId("puzzle-submit").click();
    const rows = page.getByTestId("tray-row");
    await expect(rows).toHaveCount(2);
    expect(sent).toHaveLength(line === "absent" ? 0 : 1);

    release();
    await context.setOffline(false);
    await expect(rows).toHaveText([/Easy Binary solved: 10 points to claim/]);
    await expect(page.getByTestId("reward-claim")).toBeVisible();
    expect(sent.map((request) => request.postDataJSON() as unknown)).toMatchObject([{ answer: wrong }, { answer: right }]);
  });
}

test("a hint that never left is not charged once the puzzle is solved", async ({ page, context, player }) => {
  const puzzle = await openPuzzle(player);
  await context.setOffline(true);
  await page.getByTestId("puzzle-hint").click();
  await fillGrid(page, puzzle, solve(puzzle));
  await page.getByTestId("puzzle-submit").click();
  await expect(page.getByTestId("tray-row")).toContainText(["Puzzle answer"]);

  await context.setOffline(false);
  await expect(page.getByTestId("tray-row")).toHaveText([/solved: 10 points to claim/]);
});

test("friend requests that are made offline outlive their tab", async ({ page, context, player, newPlayer }) => {
  const others = [await newPlayer(), await newPlayer()];
  await visit(page, "/friends");
  await context.setOffline(true);
  for (const { name } of others) {
    await submit(page, { "friend-name": name }, "friend-add");
    await expect(page.getByTestId("tray")).toContainText(`Friend request: ${name}`);
  }
  await closeTab(page);
  await context.setOffline(false);

  const later = await context.newPage();
  await visit(later, "/leaderboard");
  await expect(statusIn(later, "COMPLETED")).toHaveText(others.map(({ name }) => `Asked ${name} to be friends`));
  for (const other of others) {
    expect(await other.get("/api/friends")).toMatchObject({ friends: [{ name: player.name, standing: "received" }] });
  }
});

test("of two display names that are saved offline, the later one holds", async ({ page, context, player }) => {
  await visit(page, "/profile");
  await context.setOffline(true);
  for (const name of ["Adda", "Ada"]) {
    await submit(page, { "profile-name": name }, "profile-save");
    await expect(statusIn(page, "PENDING")).toHaveText("Waiting for a connection");
  }
  await context.setOffline(false);
  await expect(page.getByTestId("request-status")).toHaveText("Others now see you as Ada");
  expect((await player.me()).display_name).toBe("Ada");
});

test("after a long outage, any request that succeeds sends a waiting gift", async ({ page, player, newPlayer }) => {
  const friend = await newPlayer();
  await player.earnPoints();
  await page.clock.install();
  const confirm = await prepareGift(page, friend.name, 4);
  await page.route(/\/api\//, (route) => route.abort());
  await confirm.click();
  await expect(async () => {
    await page.clock.fastForward(30_000);
    expect(await page.getByTestId("request-status").textContent()).toBe("Still no answer. Nothing is lost.");
  }).toPass({ intervals: [100] });

  await page.unroute(/\/api\//);
  await page.getByRole("link", { name: "Leaderboard" }).click();
  await expect(statusIn(page, "COMPLETED")).toHaveText(`Gave 4 points to ${friend.name}`);
  expect((await friend.me()).balance).toBe(4);
});
