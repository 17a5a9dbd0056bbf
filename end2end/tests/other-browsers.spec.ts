// The main path in Firefox and in WebKit, which is Safari's engine.

import { expect, PASSWORD } from "../support";
import { emptyCells } from "../support/board";
import { solve } from "../support/solve";
import { test } from "../support/webdriver";

for (const engine of ["Firefox", "WebKit"] as const) {
  test.describe(engine, () => {
    test.use({ engine });

    test("a player signs in, solves, claims, gets a gift, exports and signs out", async ({ other, player, newPlayer }) => {
      // Starting a browser takes most of the time.
      test.slow();

      await test.step("sign in", async () => {
        await other.visit("/");
        await other.type("auth-name", player.name);
        await other.type("auth-password", PASSWORD);
        await other.click("auth-sign-in");
        await other.expectText("balance", "0");
      });

      await test.step("solve and claim", async () => {
        const puzzle = await player.nextPuzzle("binary", "easy");
        const answer = solve(puzzle);
        await other.visit(`/puzzles/${puzzle.id}`);
        for (const index of emptyCells(puzzle)) {
          // A click writes a 0, and a second click makes it a 1.
          await other.click(`cell-${index}`);
          if (answer[index] === "1") await other.click(`cell-${index}`);
          await other.expectText(`cell-${index}`, answer[index]);
        }
        await other.click("puzzle-submit");
        await other.click("reward-claim");
        await other.expectText("balance", "10");
      });

      await test.step("a gift shows without a reload", async () => {
        const friend = await newPlayer();
        await friend.earnPoints();
        await other.visit("/history");
        await friend.give(player, 3);
        await other.expectText("balance", "13");
      });

      await test.step("export", async () => {
        await other.click("history-export");
        await expect.poll(() => other.savedCsv()).toContain(",reward,10,10,Easy Binary,");
      });

      await test.step("a lazy page starts", () => other.visit("/flow"));

      await test.step("Back after logout shows nothing of the player's", async () => {
        await other.click("logout");
        await other.find('body[data-hydrated] [data-testid="auth-name"]');
        // WebKit brings back the page of the logout, and then the history, as they were when they were left.
        for (let step = 0; step < 2; step++) {
          await other.driver.executeScript(() => (document.body.dataset.left = ""));
          await other.driver.navigate().back();
          await other.find('body[data-hydrated]:not([data-left]) [data-testid="auth-name"]');
          expect(await other.driver.getPageSource()).not.toContain("Easy Binary");
        }
      });
    });
  });
}
