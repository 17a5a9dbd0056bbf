// The benchmarks borrow Playwright's runner for its fixtures. They print figures, and set no limit on them.

import { defineConfig, devices } from "@playwright/test";
import { launchOptions } from "../support/chromium";

export default defineConfig({
  testMatch: "*.bench.ts",
  outputDir: "../test-results",
  workers: 1,
  timeout: 15 * 60_000,
  reporter: "list",
  use: { ...devices["Pixel 5"], viewport: { width: 390, height: 664 }, launchOptions },
});
