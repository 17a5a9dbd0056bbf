import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { type BrowserContext, expect, type Locator, type Page, type Request } from "@playwright/test";
import { hydrated, visit } from "./page";
import { PASSWORD, type Player } from "./player";
import type { Server } from "./server";

export const CLAIM = /\/api\/rewards\/[^/]+\/claim$/;
export const LOOK_UP = /\/api\/requests\//;
export const REFRESH = /\/api\/auth\/refresh$/;

const KEYS = { "access tokens": "solveonce:access:*", sessions: "solveonce:session:*", "dedup records": "*dedup*" };

/** Sends a command to the server's private Redis, and returns the answer. */
export const redisCli = (server: Server, ...command: string[]) => askRedis(server.dataDir, command);

/** The same for the Redis that has its dedup records. */
export const dedupCli = (server: Server, ...command: string[]) => askRedis(path.join(server.dataDir, "dedup"), command);

async function askRedis(folder: string, command: string[]): Promise<string> {
  return (await promisify(execFile)("redis-cli", ["-s", path.join(folder, "redis.sock"), ...command])).stdout;
}

/** Lets time pass for the server: whatever it has of this kind expires in `seconds`. */
export async function lapse(server: Server, kind: keyof typeof KEYS, seconds = 0): Promise<void> {
  const script = `local keys = redis.call('KEYS', ARGV[1])
    for _, key in ipairs(keys) do redis.call('EXPIRE', key, ARGV[2]) end
    return #keys`;
  const ask = kind === "dedup records" ? dedupCli : redisCli;
  const found = await ask(server, "EVAL", script, "0", KEYS[kind], String(seconds));
  expect(Number(found), `the number of ${kind}`).toBeGreaterThan(0);
}

/** Lets the next request to `url` reach the server, and then drops its response or never delivers it. */
export async function loseResponse(page: Page, url: RegExp, how: "drop" | "hang" = "drop") {
  const lost = { hasRun: false };
  await page.route(
    url,
    async (route) => {
      await route.fetch();
      lost.hasRun = true;
      if (how === "drop") await route.abort();
    },
    { times: 1 },
  );
  return () => expect.poll(() => lost.hasRun, "the server has acted").toBe(true);
}

/** Holds back every request to `url` until the returned function is called. */
export async function holdBack(where: Page | BrowserContext, url: RegExp): Promise<() => void> {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await where.route(url, async (route) => {
    await released;
    await route.fallback();
  });
  return release;
}

/** Collects the requests to `url` from any tab, from now on. */
export function requestsTo(context: BrowserContext, url: RegExp): Request[] {
  const requests: Request[] = [];
  context.on("request", (request) => url.test(request.url()) && requests.push(request));
  return requests;
}

/** Opens the page of a solved puzzle, whose reward is not yet claimed. */
export async function openReward(player: Player): Promise<{ path: string; points: number }> {
  const path = `/puzzles/${(await player.nextPuzzle()).id}`;
  const { points } = await player.earnReward();
  await visit(player.page, path);
  return { path, points };
}

/** The status of the one request that is in `state`. */
export function statusIn(page: Page, state: string): Locator {
  return page.locator(`[data-testid="request-status"][data-state="${state}"]`);
}

/** The page says what was claimed, and the page and the ledger both have its points once. */
export async function expectPaidOnce(player: Player, points: number, page = player.page): Promise<void> {
  await expect(statusIn(page, "COMPLETED")).toHaveText(new RegExp(`^Claimed ${points} points for `), { timeout: 30_000 });
  await expect(page.getByTestId("balance")).toHaveText(new RegExp(`^\\D*${points}\\D*$`));
  expect((await player.get<{ entries: unknown[] }>("/api/history")).entries).toHaveLength(1);
}

/** Signs in through the form that is on the page. */
export async function signIn(page: Page, name: string): Promise<void> {
  await page.getByTestId("auth-name").fill(name);
  await page.getByTestId("auth-password").fill(PASSWORD);
  await page.getByTestId("auth-sign-in").click();
  await expect(page.getByTestId("balance")).toBeVisible();
  await hydrated(page);
}

/** Sends a gift through the pages, as far as its confirmation. */
export async function prepareGift(page: Page, to: string, amount: number): Promise<Locator> {
  await visit(page, "/friends");
  await page.getByTestId("gift-to").fill(to);
  await page.getByTestId("gift-amount").fill(String(amount));
  await page.getByTestId("gift-review").click();
  await expect(page.getByTestId("gift-confirm")).toBeVisible();
  return page.getByTestId("gift-confirm");
}
