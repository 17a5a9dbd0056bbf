// How soon a Sudoku can be played on a slow phone.

import type { CDPSession, Locator, Page } from "@playwright/test";
import { expect, floodTest as bench, hydrated, LAN_HOST, type Player } from "../support";
import { cell, emptyCells, readGrid } from "../support/board";

const RUNS = 5;
const NETWORK = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };
const CPU_SLOWDOWN = 4;
const TAP_PAUSE_MS = 20;

type Point = { x: number; y: number };
type Visit = "first" | "later";

/** Runs in the page. Marks on its timeline when it goes live, and the latest touch of each element. */
function markTimes(): void {
  const markTouch = ({ target, isTrusted, timeStamp }: Event) => {
    // The page dispatches a kept touch once more when it goes live.
    if (!isTrusted) return;
    const name = `touched ${(target as Element).id}`;
    performance.clearMarks(name);
    performance.mark(name, { startTime: timeStamp });
  };
  addEventListener("pointerdown", markTouch, true);
  new MutationObserver(() => performance.mark("live")).observe(document, {
    subtree: true,
    attributeFilter: ["data-hydrated"],
  });
}

function timeOf(page: Page, mark: string): Promise<number> {
  return page.evaluate((name) => performance.getEntriesByName(name)[0].startTime, mark);
}

async function middle(target: Locator): Promise<Point> {
  const { x, y, width, height } = (await target.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

/** A player's browser, slowed down to a cheap phone on a poor line. */
class Phone {
  private cells: Point[] = [];
  private five: Point = { x: 0, y: 0 };

  constructor(
    private readonly player: Player,
    private readonly devtools: CDPSession,
    private readonly origin: string,
  ) {}

  /** Learns where the cells and the key for 5 are, to tap them without waiting for the page, and then slows down. */
  async prepare(): Promise<void> {
    const { page } = this.player;
    await this.devtools.send("Emulation.setCPUThrottlingRate", { rate: 1 });
    await this.open("later");
    await hydrated(page);
    this.cells = await Promise.all(Array.from({ length: 81 }, (_, index) => middle(cell(page, index))));
    this.five = await middle(page.getByTestId("pad-5"));
    await this.devtools.send("Network.enable");
    await this.devtools.send("Network.emulateNetworkConditions", NETWORK);
    await this.devtools.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
  }

  /** When the page is painted and when it is live, if nobody touches it. */
  async watch(visit: Visit): Promise<number[]> {
    const { page } = this.player;
    await this.open(visit);
    // Not a locator, whose polling would take the slowed page's time.
    await page.waitForFunction(() => performance.getEntriesByName("live").length > 0, null, { polling: 500 });
    return [await timeOf(page, "first-contentful-paint"), await timeOf(page, "live")];
  }

  /** Writes a 5 in one cell after another from the first paint on, and returns when the first one that stayed was touched. */
  async play(visit: Visit): Promise<number> {
    const { page } = this.player;
    const empty = emptyCells(await this.open(visit));
    const showsOne = () => page.evaluate(() => !!document.querySelector(".cell[data-early], .cell:not(.given) .digit"));
    let turn = 0;
    do {
      await this.tap(this.cells[empty[turn++ % empty.length]]);
      await this.tap(this.five);
    } while (!(await showsOne()));
    await hydrated(page);
    await expect(page.locator(".cell:not(.given) .digit").first()).toBeVisible();
    const grid = await readGrid(page);
    const written = empty.filter((index) => grid[index] === "5");
    const touched = await Promise.all(written.map((index) => timeOf(page, `touched cell-${index}`)));
    return Math.min(...touched);
  }

  /** Loads a new Sudoku as far as its first paint. */
  private async open(visit: Visit) {
    const { page } = this.player;
    await page.goto("about:blank");
    const skipped = await this.player.nextPuzzle("sudoku", "medium");
    await this.player.send("POST", `/api/puzzles/${skipped.id}/skip`);
    const puzzle = await this.player.nextPuzzle("sudoku", "medium");
    if (visit === "first") await this.devtools.send("Network.clearBrowserCache");
    await Promise.all([this.nextPaint(), page.goto(`${this.origin}/puzzles/${puzzle.id}`, { waitUntil: "commit" })]);
    return puzzle;
  }

  private nextPaint(): Promise<void> {
    return new Promise((resolve) => {
      this.devtools.on("Page.lifecycleEvent", ({ name }) => name === "firstContentfulPaint" && resolve());
    });
  }

  private async tap(point: Point): Promise<void> {
    await this.devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [point] });
    await this.devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await new Promise((resolve) => setTimeout(resolve, TAP_PAUSE_MS));
  }
}

function summary(times: number[]): string {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  return `${sorted[Math.floor(sorted.length / 2)]} (${sorted[0]} to ${sorted.at(-1)})`;
}

bench("start", async ({ page, context, player, server }) => {
  await page.addInitScript(markTimes);
  await context.addCookies((await context.cookies()).map((cookie) => ({ ...cookie, domain: LAN_HOST })));
  const devtools = await context.newCDPSession(page);
  await devtools.send("Page.enable");
  await devtools.send("Page.setLifecycleEventsEnabled", { enabled: true });
  // A browser takes Brotli from this machine, as it does over HTTPS, and only gzip over plain HTTP.
  const origins = { Brotli: server.url, gzip: server.url.replace("127.0.0.1", LAN_HOST) };

  console.log(`| A Sudoku, ms: median of ${RUNS} (range) | Painted | A tap is kept | Live |\n|---|---|---|---|`);
  for (const [visit, encoding] of [["first", "Brotli"], ["later", "Brotli"], ["first", "gzip"]] as const) {
    const phone = new Phone(player, devtools, origins[encoding]);
    await phone.prepare();
    const runs: number[][] = [];
    for (let run = 0; run < RUNS; run++) {
      const [painted, live] = await phone.watch(visit);
      runs.push([painted, await phone.play(visit), live]);
    }
    const columns = runs[0].map((_, column) => summary(runs.map((times) => times[column])));
    console.log(`| A ${visit} visit, ${encoding} | ${columns.join(" | ")} |`);
  }
});
