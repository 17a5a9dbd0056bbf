// A page that cannot work says so, and offers a way on.

import type { Page } from "@playwright/test";
import { expect, hydrated, test, visit } from "../support";
import { holdBack } from "../support/mishaps";

const PANIC = /panicked at|RuntimeError: unreachable|Unrecoverable hydration error/i;

async function expectReloadToHelp(page: Page): Promise<void> {
  const notice = page.getByTestId("page-failed");
  await expect(notice).toContainText("This page is not working.");
  await expect(notice).toBeInViewport();
  await notice.getByRole("link", { name: "Reload" }).click();
  await expect(notice).toHaveCount(0);
  await hydrated(page);
}

for (const file of ["solveonce.wasm", "solveonce.js"]) {
  test(`${file} does not arrive`, { tag: "@phone" }, async ({ player: { page }, consoleCheck }) => {
    consoleCheck.allowNetworkErrors();
    consoleCheck.allow(/Failed to fetch/);
    await page.route(`**/${file}`, (route) => route.abort(), { times: 1 });
    await page.goto("/play");
    await expectReloadToHelp(page);
  });
}

test("the browser cannot compile the wasm", async ({ page, consoleCheck }) => {
  consoleCheck.allow(/CompileError/);
  await page.route(/\.wasm$/, (route) => route.fulfill({ contentType: "application/wasm", body: "?" }), { times: 1 });
  await page.goto("/");
  await expectReloadToHelp(page);
});

test("hydration panics on a page that something else has changed", async ({ player: { page }, consoleCheck }) => {
  consoleCheck.allow(PANIC);
  consoleCheck.allow(/hydration error/);
  const release = await holdBack(page, /\.wasm$/);
  await page.goto("/play");
  await page.getByTestId("balance").evaluate((balance) => (balance.innerHTML = "<mark>0</mark>"));
  release();
  await expectReloadToHelp(page);
});

test("a link that is pressed between any two steps of the start leads to its page", async ({ player: { page }, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  // Each pause between two steps makes one channel.
  await page.addInitScript(() => {
    let pausesLeft = Number(new URLSearchParams(location.search).get("pause"));
    window.MessageChannel = class extends MessageChannel {
      constructor() {
        super();
        if (--pausesLeft === 0) document.querySelector<HTMLElement>('.main-nav [href="/history"]')?.click();
      }
    };
  });
  for (const pause of [1, 2, 3, 4, 5]) {
    await page.goto(`/play?pause=${pause}`, { waitUntil: "commit" });
    await expect(page.getByTestId("history-export")).toBeEnabled();
    await hydrated(page);
    await expect(page.getByTestId("page-failed")).toHaveCount(0);
  }
});

test("the wasm panics later", async ({ player: { page }, consoleCheck }) => {
  consoleCheck.allow(PANIC);
  await visit(page, "/play");
  // Leptos unwraps the result of this.
  await page.evaluate(() => {
    document.createElement = () => {
      throw new Error("no more elements");
    };
  });
  await page.getByRole("link", { name: "Rewards" }).click();
  await expectReloadToHelp(page);
});

test("without JavaScript, the page says that it needs it", async ({ browser, baseURL }) => {
  const context = await browser.newContext({ baseURL, javaScriptEnabled: false });
  const page = await context.newPage();
  await page.goto("/");
  await expect(page.locator("noscript > p")).toBeVisible();
  await context.close();
});

test("a missing puzzle leads back to the puzzles", async ({ player: { page }, newPlayer, consoleCheck }) => {
  consoleCheck.allowStatus(404);
  const somebodyElses = await (await newPlayer()).nextPuzzle();
  await visit(page, `/puzzles/${somebodyElses.id}`);
  await expect(page.getByTestId("read-error")).toContainText("This puzzle is not one of yours.");
  await page.getByTestId("read-error").getByRole("link", { name: "Go to the puzzles" }).click();
  await expect(page).toHaveURL("/play");
});
