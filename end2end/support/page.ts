import { readFile } from "node:fs/promises";
import { expect, type Page } from "@playwright/test";

/** Waits until the page is live. */
export async function hydrated(page: Page): Promise<void> {
  await expect(page.locator("body[data-hydrated]")).toBeAttached({ timeout: 30_000 });
}

/** Loads `path` and waits until it is live. */
export async function visit(page: Page, path: string): Promise<void> {
  await page.goto(path);
  await hydrated(page);
}

/** Reloads the page and waits until it is live. */
export async function reload(page: Page): Promise<void> {
  await page.reload();
  await hydrated(page);
}

/** Leaves the app without letting it send anything. An emulated outage is lifted for a page's last moment. */
export async function leaveOffline(page: Page): Promise<void> {
  await page.evaluate(() => void (window.fetch = () => Promise.reject(new TypeError("Failed to fetch"))));
  await page.goto("about:blank");
}

/** Closes a tab without letting it send anything. */
export async function closeTab(page: Page): Promise<void> {
  await leaveOffline(page);
  await page.close();
}

/** Drops a browser's sign-in. It leaves the app first, since an open page would notice at once. */
export async function becomeVisitor(page: Page): Promise<void> {
  await page.goto("about:blank");
  await page.context().clearCookies();
}

/** Fills inputs, each named by its test id, and then clicks a button. */
export async function submit(page: Page, values: Record<string, string>, button: string): Promise<void> {
  for (const [testId, value] of Object.entries(values)) await page.getByTestId(testId).fill(value);
  await page.getByTestId(button).click();
}

/** Clicks something that saves a file, and returns the file's lines. */
export async function download(page: Page, testId: string): Promise<string[]> {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByTestId(testId).click()]);
  return (await readFile(await file.path(), "utf8")).trim().split("\r\n");
}

/** How often something has jumped since the page began to load. */
export function layoutShifts(page: Page): Promise<number> {
  return page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: "layout-shift", buffered: true });
    return observer.takeRecords().length;
  });
}
