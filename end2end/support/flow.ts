// Running the Flow page's experiments, and reading its diagram.

import { expect, type Locator, type Page } from "@playwright/test";

export function labels(page: Page): Locator {
  return page.getByTestId("flow-diagram").locator(".flow-label");
}

/** The diagram's labels from top to bottom, as one line. */
export async function drawn(page: Page): Promise<string> {
  return (await labels(page).allTextContents()).join(" > ");
}

export async function start(page: Page, experiment: string): Promise<void> {
  await page.getByTestId(`experiment-${experiment}`).click();
}

/** Waits for the experiment on the page to end, with the counter gone from `before` to `after`. */
export async function expectCounted(page: Page, before: number, after: number): Promise<void> {
  await expect(page.getByTestId("flow-after")).toHaveText(String(after), { timeout: 30_000 });
  await expect(page.getByTestId("flow-before")).toHaveText(String(before));
  await expect(page.getByTestId("flow-verdict")).toHaveText("As promised");
  await expect(page.getByTestId("flow-counter")).toHaveText(String(after));
}

/** One column of the table of attempts. */
export function attempts(page: Page, column: "id" | "request" | "answer" | "instance"): Promise<string[]> {
  const place = ["id", "request", "answer", "instance"].indexOf(column) + 1;
  return page.getByTestId("flow-attempts").locator(`td:nth-child(${place})`).allTextContents();
}
