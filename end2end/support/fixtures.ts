import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import { ConsoleCheck } from "./console";
import { PASSWORD, Player } from "./player";
import { freePort, Server, type Settings } from "./server";

interface Fixtures {
  /** Fails the test on any complaint from the browser that it has not allowed. */
  consoleCheck: ConsoleCheck;
  /** A new player, signed in on `page`. */
  player: Player;
  /** Opens a page in a browser context of its own. */
  newBrowser: () => Promise<Page>;
  /** Registers another player, in a browser context of their own. */
  newPlayer: (name?: string) => Promise<Player>;
  /** Signs a player in on another device. */
  newDevice: (player: Player) => Promise<Page>;
}

/** A test against the league that all tests share. */
export const test = base.extend<Fixtures>({
  consoleCheck: [
    async ({ context }, use) => {
      const check = new ConsoleCheck();
      await check.watch(context);
      await use(check);
      expect(check.unexpected(), "the browser's console").toEqual([]);
    },
    { auto: true },
  ],

  player: async ({ page }, use) => {
    await use(await Player.register(page));
  },

  newBrowser: async ({ browser, baseURL, consoleCheck }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async () => {
      const context = await browser.newContext({ baseURL });
      contexts.push(context);
      await consoleCheck.watch(context);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },

  newPlayer: async ({ newBrowser }, use) => {
    await use(async (name) => Player.register(await newBrowser(), name));
  },

  newDevice: async ({ newBrowser }, use) => {
    await use(async ({ name }) => {
      const page = await newBrowser();
      await expect(await page.request.post("/api/auth/login", { data: { name, password: PASSWORD } })).toBeOK();
      return page;
    });
  },
});

/** A test with a league of its own, which `page`, `player` and `newPlayer` then use. */
export const ownServerTest = test.extend<{ settings: Settings; server: Server }>({
  settings: [{}, { option: true }],

  server: async ({ settings }, use, testInfo) => {
    const server = new Server(await freePort(), settings);
    try {
      await server.start();
      await use(server);
    } finally {
      if (testInfo.status !== testInfo.expectedStatus) {
        await testInfo.attach("server output", { body: server.output });
      }
      await server.remove();
    }
  },

  baseURL: async ({ server }, use) => {
    await use(server.url);
  },
});

/** For a test whose player does more than a person could. They host a league with wide limits and no cap on practice. */
export const floodTest = ownServerTest.extend({
  settings: { LIMIT_FACTOR: "100" },

  player: async ({ player, server }, use) => {
    await server.run("make-host", player.name);
    await player.send("PUT", "/api/host/scoring", { practice_cap: null });
    await use(player);
  },
});
