// The frame around every page.

import { expect, ownServerTest, test, visit } from "../support";
import { populate } from "../support/league";

test("the navigation reaches each page without a reload", { tag: "@phone" }, async ({ player: { page } }) => {
  await visit(page, "/history");
  let loads = 0;
  page.on("load", () => loads++);
  for (const name of ["Play", "Rewards", "Leaderboard", "Friends", "History", "Profile"]) {
    const link = page.getByRole("banner").getByRole("link", { name, exact: true });
    await expect(link).toBeInViewport({ ratio: 0.99 });
    await link.click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
    await expect(page).toHaveTitle(new RegExp(`^${name} · .`));
    await expect(link).toHaveAttribute("aria-current", "page");
    await expect(page.getByRole("main")).toBeFocused();
  }
  expect(loads).toBe(0);
});

test("the first Tab offers to skip the navigation", async ({ player: { page } }) => {
  await visit(page, "/friends");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("link", { name: "Skip to the content" })).toBeInViewport();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await expect(page.getByTestId("friend-name")).toBeFocused();
});

test("an unknown address is a 404 with a way back", async ({ player: { page }, consoleCheck }) => {
  consoleCheck.allowStatus(404);
  expect((await page.goto("/nowhere"))?.status()).toBe(404);
  await page.getByRole("link", { name: "Go to the puzzles" }).click();
  await expect(page).toHaveURL("/play");
});

test("each list says that it is loading, and that it has failed", async ({ player: { page }, consoleCheck }) => {
  consoleCheck.allowStatus(400);
  await visit(page, "/profile");
  for (const name of ["Rewards", "Leaderboard", "Friends", "History"]) {
    const requested = new Promise<() => Promise<void>>((resolve) => {
      const refusal = { status: 400, json: { code: "bad_request", message: `No ${name} today.` } };
      void page.route(new RegExp(`/api/${name}`, "i"), (route) => resolve(() => route.fulfill(refusal)));
    });
    await page.getByRole("banner").getByRole("link", { name }).click();
    const refuse = await requested;
    await expect(page.getByText("Loading…")).toBeVisible();
    await refuse();
    await expect(page.getByTestId("read-error")).toHaveText(`No ${name} today.`);
  }
});

ownServerTest("each page's content is in its first HTML", async ({ page, player, newPlayer, server }) => {
  await populate(server, player, newPlayer);
  const contents = {
    "/rewards": ["reward-row", "streak"],
    "/history": ["history-row"],
    "/leaderboard": ["leaderboard-row"],
    "/friends": ["friend-row"],
    "/profile": ["profile-chart", "profile-name"],
    "/flow": ["flow-counter"],
    "/host": ["host-qr-code", "host-player"],
  };
  for (const [path, testIds] of Object.entries(contents)) {
    // Many at once, so that a page's reads finish in different orders.
    for (const response of await Promise.all(Array.from({ length: 20 }, () => page.request.get(path)))) {
      const html = await response.text();
      for (const testId of testIds) expect(html, path).toContain(`data-testid="${testId}"`);
      expect(html, path).toContain('data-testid="balance">32<');
      expect(html, path).toContain('href="/host"');
      expect(html, path).not.toContain("Loading…");
    }
  }
});
