// Lighthouse's scores for every page, with its mobile profile.

import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { chromium } from "@playwright/test";
import { ownServerTest as bench } from "../support";
import { launchOptions } from "../support/chromium";
import { populate } from "../support/league";
import { signedInPages, VISITOR_PAGES } from "../support/routes";

/** Fetched on demand, because it has 200 packages that the tests do not need. */
const LIGHTHOUSE = "lighthouse@12.8.2";
const CATEGORIES = ["performance", "accessibility", "best-practices"];

interface Report {
  categories: Record<string, { score: number }>;
}

async function scores(url: string, headers: object, reportFile: string): Promise<number[]> {
  const options = [
    `--only-categories=${CATEGORIES.join(",")}`,
    `--extra-headers=${JSON.stringify(headers)}`,
    "--chrome-flags=--headless --no-sandbox --no-proxy-server --disable-gpu",
    "--no-enable-error-reporting",
    "--output=json",
    `--output-path=${reportFile}`,
  ];
  const env = { ...process.env, CHROME_PATH: launchOptions.executablePath ?? chromium.executablePath() };
  await promisify(execFile)("npx", ["--yes", LIGHTHOUSE, url, ...options], { env });
  const { categories } = JSON.parse(await readFile(reportFile, "utf8")) as Report;
  return CATEGORIES.map((category) => Math.round(categories[category].score * 100));
}

bench("lighthouse", async ({ player, newPlayer, server, context }, testInfo) => {
  await populate(server, player, newPlayer);
  const pages = { ...VISITOR_PAGES, ...(await signedInPages(player)) };
  const cookie = (await context.cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");

  console.log("| Page | Performance | Accessibility | Best practices |\n|---|---|---|---|");
  for (const [route, address] of Object.entries(pages)) {
    const reportFile = testInfo.outputPath(`page${route.replace(/\W+/g, "-")}.json`);
    const row = await scores(server.url + address, VISITOR_PAGES[route] ? {} : { cookie }, reportFile);
    console.log(`| \`${route}\` | ${row.join(" | ")} |`);
  }
});
