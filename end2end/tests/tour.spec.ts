// The README's tour, step for step.

import { readFile } from "node:fs/promises";
import { expect, hydrated, ownServerTest as test, PASSWORD, submit, visit } from "../support";
import { expectCounted, labels } from "../support/flow";
import { fillGrid, type Puzzle, solve } from "../support/solve";

test("the three-minute tour", { tag: "@phone" }, async ({ page, server, context }) => {
  const open = (name: string) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();

  await test.step("1. Register, and become the host", async () => {
    await visit(page, /\/host\?token=\S+/.exec(server.output)![0]);
    await submit(page, { "auth-name": "Host", "auth-password": PASSWORD }, "auth-register");
    await page.getByRole("button", { name: "Become the host" }).click();
    await page.waitForURL("/host");
    await hydrated(page);
  });

  const screen = await test.step("2. Start a round, and open its screen", async () => {
    await page.getByRole("link", { name: "Rounds" }).click();
    await page.getByRole("button", { name: "Start now" }).click();
    const [opened] = await Promise.all([context.waitForEvent("page"), page.getByTestId("round-open-screen").click()]);
    await expect(opened.getByText("Join at")).toBeVisible();
    return opened;
  });

  await test.step("3. Solve the round's easy Binary", async () => {
    await open("Play");
    await page.getByTestId("round-link").click();
    await page.getByRole("link", { name: "Easy Binary" }).click();
    await page.getByRole("grid").waitFor();
    const puzzle = (await (await page.request.get(`/api${new URL(page.url()).pathname}`)).json()) as Puzzle;
    await fillGrid(page, puzzle, solve(puzzle));
    await page.getByTestId("puzzle-submit").click();
    await expect(screen.getByTestId("screen-row")).toHaveText([/^1Host10/]);
    await screen.close();
  });

  await test.step("4. Claim the points, and see how they were paid", async () => {
    await page.getByRole("button", { name: "Claim 10 points" }).click();
    await expect(page.getByTestId("balance")).toHaveText("10");
    await page.getByRole("link", { name: "See how it was paid" }).click();
    await expect(labels(page)).toContainText(["PENDING", "/claim", "200 ran", "COMPLETED"]);
    await expect(page.getByTestId("flow-ttl")).toBeVisible();
  });

  await test.step("5. Export the history", async () => {
    await open("History");
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByTestId("history-export").click()]);
    const rows = (await readFile(await download.path(), "utf8")).trim().split("\r\n");
    expect(rows).toEqual([expect.any(String), expect.stringContaining("Easy Binary")]);
  });

  await test.step("6. Send twenty at once", async () => {
    await open("Flow");
    await page.getByRole("button", { name: "Send twenty at once" }).click();
    await expectCounted(page, 0, 1);
  });

  await test.step("7. See the countdown, and stay", async () => {
    await page.getByRole("button", { name: "Show the expiry warning now" }).click();
    await expect(page.getByTestId("session-countdown")).toHaveText(/1:5\d/);
    await page.getByRole("button", { name: "Stay signed in" }).click();
    await expect(page.getByTestId("session-warning")).toBeHidden();
    await expectCounted(page, 1, 1);
  });
});
