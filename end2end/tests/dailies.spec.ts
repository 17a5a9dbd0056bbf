// Timed dailies, and the cap on practice.

import { expect, LAN_HOST, ownServerTest as test, reload, submit, visit } from "../support";
import { expectAccessible } from "../support/axe";
import { type Puzzle, solve } from "../support/solve";

test("a daily is covered until Start, and its time reaches a friend's open pages", { tag: "@phone" }, async ({ page, player, newPlayer }) => {
  const rival = await newPlayer("Rival");
  await visit(rival.page, "/play");
  await expect(rival.page.getByTestId("play-standing")).toContainText("Nobody has finished one yet today.");

  await visit(page, "/play");
  await page.getByTestId("play-daily-binary").click();
  await expect(page.getByTestId("daily-start")).toBeVisible();
  await reload(page);
  await expect(page.getByTestId("cell-0")).toHaveCount(0);
  await expectAccessible(page);
  await page.getByTestId("daily-start").click();
  await expect(page.getByTestId("cell-0")).toBeVisible();
  await reload(page);
  await expect(page.getByTestId("cell-0")).toBeVisible();

  const daily = await player.get<Puzzle>("/api/puzzles/daily?kind=binary");
  await player.send("POST", `/api/puzzles/${daily.id}/submissions`, { answer: solve(daily) });
  await expect(rival.page.getByTestId("play-standing")).toContainText(`Finished today: ${player.name}`);
  await page.getByTestId("reward-claim").click();
  await page.getByRole("link", { name: "Times" }).click();
  await expect(page.getByTestId("daily-time")).toHaveText([new RegExp(`^1${player.name} \\d:\\d\\d0$`)]);
  await expectAccessible(page);

  await rival.page.getByRole("link", { name: "All dailies" }).click();
  await rival.page.getByTestId("archive-day").first().getByRole("link", { name: "Binary" }).click();
  await expect(rival.page.getByTestId("daily-time")).toHaveCount(1);
  await rival.page.getByRole("navigation", { name: "Whose times" }).getByRole("link", { name: "Friends" }).click();
  await expect(rival.page.getByText("No times yet")).toBeVisible();

  await visit(page, "/profile");
  await expect(page.getByTestId("profile-times")).toHaveText([/Binary1\d:\d\d\d:\d\d$/]);
});

test("a result is copied over plain HTTP", async ({ page, player, server, context }) => {
  const daily = await player.get<Puzzle>("/api/puzzles/daily?kind=binary");
  await player.send("POST", `/api/puzzles/${daily.id}/submissions`, { answer: solve(daily) });
  await context.addCookies((await context.cookies()).map((cookie) => ({ ...cookie, domain: LAN_HOST })));
  await visit(page, `${server.url.replace("127.0.0.1", LAN_HOST)}/dailies/${daily.id}`);

  await expect(page.getByTestId("daily-result")).toHaveValue(/^SolveOnce · Daily Binary, .* · 0:\d\d, no hints$/);
  await page.getByRole("button", { name: "Copy result" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
});

test("the host caps practice, and the player sees what is left", async ({ page, player, server, newPlayer }) => {
  await server.run("make-host", player.name);
  const pupil = await newPlayer();
  await visit(pupil.page, "/play");
  const left = pupil.page.getByTestId("play-practice");
  await expect(left).toHaveText("These can earn you 300 points more today.");

  await visit(page, "/host");
  await submit(page, { "host-practice-cap": "10" }, "host-scoring-save");
  await expect(left).toHaveText("These can earn you 10 points more today.");
  await pupil.earnPoints();
  await expect(left).toContainText("You can still play them.");

  const puzzle = await pupil.nextPuzzle();
  await visit(pupil.page, `/puzzles/${puzzle.id}`);
  await pupil.send("POST", `/api/puzzles/${puzzle.id}/submissions`, { answer: solve(puzzle) });
  await expect(pupil.page.getByTestId("reward-claimed")).toContainText("No points: you have reached today’s cap");
});
