// Flow and the host's pages, whose code is downloaded when they are first opened.

import { expect, hydrated, test, visit } from "../support";
import { holdBack, requestsTo } from "../support/mishaps";

const LAZY_CODE = /\/pkg\/(?!solveonce\.)[^/]+\.wasm$/;

test.skip(!process.env.SOLVEONCE_BIN, "only a release build splits the wasm");

test("a player's pages need no other wasm, and a lazy page gets its own once", async ({ player: { page }, context }) => {
  const downloads = requestsTo(context, LAZY_CODE);
  const open = async (name: string) => {
    await page.getByRole("banner").getByRole("link", { name }).click();
    await expect(page).toHaveTitle(new RegExp(`^${name}`));
  };
  await visit(page, "/play");
  for (const name of ["Rewards", "Leaderboard", "Friends", "History", "Profile"]) await open(name);
  expect(downloads).toEqual([]);

  const release = await holdBack(page, LAZY_CODE);
  await page.getByRole("link", { name: "Flow" }).click();
  await expect(page.getByText("Loading…")).toBeVisible();
  release();
  await expect(page).toHaveTitle(/^Flow/);
  await open("Play");
  await open("Flow");
  const urls = downloads.map((download) => download.url());
  expect(urls).toEqual([...new Set(urls)]);
});

test("a lazy page is in the first HTML, and says so if its code does not follow", async ({ player, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  consoleCheck.allow(/Failed to fetch|failed to load split module/);
  const { page } = player;
  await page.route(LAZY_CODE, (route) => route.abort());
  await page.goto("/flow");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Flow");
  await expect(page.getByTestId("page-failed")).toBeVisible();

  await page.unroute(LAZY_CODE);
  await page.getByRole("link", { name: "Reload" }).click();
  await hydrated(page);
});

test("a lazy page that is opened offline can be tried again", async ({ player: { page }, context, consoleCheck }) => {
  consoleCheck.allowNetworkErrors();
  consoleCheck.allow(/Failed to fetch/);
  await visit(page, "/play");
  await context.setOffline(true);
  await page.getByRole("link", { name: "Flow" }).click();
  await expect(page.getByTestId("page-not-loaded")).toBeVisible();

  await context.setOffline(false);
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Flow");
});
