// The whole product in one path: register, solve, claim through a bad connection, export, sign out.

import type { Page } from "@playwright/test";
import {
  download,
  expect,
  hydrated,
  LAN_HOST,
  newName,
  ownServerTest,
  PASSWORD,
  reload,
  submit,
  test,
  visit,
} from "../support";
import { blockEvents } from "../support/live";
import { fillGrid, type Puzzle, solve } from "../support/solve";

async function registerAndSolve(page: Page, origin: string, name: string): Promise<void> {
  await visit(page, `${origin}/`);
  await submit(page, { "auth-name": name, "auth-password": PASSWORD }, "auth-register");
  await expect(page).toHaveURL(`${origin}/play`);
  await expect(page.getByTestId("balance")).toHaveText("0");
  await hydrated(page);

  await page.getByTestId("play-binary-easy").click();
  await page.waitForURL(/\/puzzles\/(?!next)/);
  // From inside the page, since only the browser knows the way to `LAN_HOST`.
  const puzzle = await page.evaluate(async () => (await (await fetch(`/api${location.pathname}`)).json()) as Puzzle);
  await fillGrid(page, puzzle, solve(puzzle));
  await page.getByTestId("puzzle-submit").click();
}

/** The server pays, but until it is reloaded the page can learn nothing of that. */
async function claimAndLoseTheResponse(page: Page): Promise<void> {
  const browser = await page.context().newCDPSession(page);
  const firstStatus = new Promise((resolve) => {
    browser.on("Fetch.requestPaused", ({ requestId, responseStatusCode }) => {
      resolve(responseStatusCode);
      // This fails only if the request has gone already.
      browser.send("Fetch.failRequest", { requestId, errorReason: "ConnectionReset" }).catch(() => {});
    });
  });
  await browser.send("Fetch.enable", {
    patterns: [
      { urlPattern: "*/claim", requestStage: "Response" },
      { urlPattern: "*/api/requests/*", requestStage: "Response" },
    ],
  });

  await page.getByTestId("reward-claim").dblclick();
  expect(await firstStatus).toBe(200);
  await expect(page.getByTestId("request-status")).toHaveAttribute("data-state", "UNKNOWN");
  await expect(page.getByTestId("balance")).toHaveText("0");
  await reload(page);
  await browser.detach();
}

for (const [where, host, isSecure] of [
  ["on this machine", "127.0.0.1", true],
  ["over plain HTTP on a network", LAN_HOST, false],
] as const) {
  test(`a new player is paid once ${where}`, { tag: "@phone" }, async ({ page, baseURL, consoleCheck }) => {
    consoleCheck.allowNetworkErrors();
    const origin = `http://${host}:${new URL(baseURL!).port}`;
    // The event stream would tell the page of its new balance.
    await blockEvents(page);
    await registerAndSolve(page, origin, newName());
    expect(await page.evaluate(() => isSecureContext)).toBe(isSecure);

    await claimAndLoseTheResponse(page);
    await expect(page.getByTestId("request-status")).toHaveAttribute("data-state", "COMPLETED");
    await expect(page.getByTestId("balance")).toHaveText("10");

    await page.getByRole("link", { name: "History" }).click();
    await expect(page.getByTestId("history-row")).toHaveText([/Easy Binary.*\+1010$/]);
    const [, ...rows] = await download(page, "history-export");
    expect(rows).toEqual([expect.stringContaining(",reward,10,10,Easy Binary,")]);

    await page.getByTestId("logout").click();
    await expect(page.getByTestId("auth-name")).toBeVisible();
    await hydrated(page);
    await visit(page, `${origin}/history`);
    await expect(page).toHaveURL(`${origin}/?next=%2Fhistory`);
  });
}

ownServerTest("an account and its balance outlive kill -9", async ({ page, context, server }) => {
  const name = newName();
  await registerAndSolve(page, server.url, name);
  await page.getByTestId("reward-claim").click();
  await expect(page.getByTestId("balance")).toHaveText("10");
  await page.goto("about:blank");

  await server.kill();
  await server.start();

  await context.clearCookies();
  await visit(page, "/");
  await submit(page, { "auth-name": name, "auth-password": PASSWORD }, "auth-sign-in");
  await expect(page.getByTestId("balance")).toHaveText("10");
});
