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
