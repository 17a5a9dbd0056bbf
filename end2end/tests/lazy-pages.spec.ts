// Flow and the host's pages, whose code is downloaded when they are first opened.

import { expect, hydrated, ownServerTest, test, visit } from "../support";
import { holdBack, requestsTo } from "../support/mishaps";
import { signedInPages } from "../support/routes";

const LAZY_CODE = /\/pkg\/(?!solveonce\.)[^/]+\.wasm$/;
const LAZY_ROUTE = /^\/flow|^\/host|\/screen$/;

test.skip(!process.env.SOLVEONCE_BIN, "only a release build splits the wasm");

ownServerTest("a player's pages need no other wasm", async ({ player, server, context }) => {
  await server.run("make-host", player.name);
  const pages = Object.entries(await signedInPages(player)).filter(([route]) => !LAZY_ROUTE.test(route));
  const downloads = requestsTo(context, LAZY_CODE);
  for (const [, address] of pages) await visit(player.page, address);
  expect(downloads).toEqual([]);
});

test("a lazy page gets its own wasm once", async ({ player: { page }, context }) => {
  const downloads = requestsTo(context, LAZY_CODE);
  const open = async (name: string) => {
    await page.getByRole("banner").getByRole("link", { name }).click();
    await expect(page).toHaveTitle(new RegExp(`^${name}`));
  };
  await visit(page, "/play");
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
