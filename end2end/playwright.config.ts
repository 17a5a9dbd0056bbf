import { rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig, devices } from "@playwright/test";
import { launchOptions } from "./support/chromium";
import { binary, freePort, newDataDir, root, serverEnv } from "./support/server";

// Each worker reads this file again, and inherits what the first reading chose.
const port = (process.env.END2END_PORT ??= String(await freePort()));
if (!process.env.END2END_DATA_DIR) {
  const folder = (process.env.END2END_DATA_DIR = newDataDir());
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
}
const baseURL = `http://127.0.0.1:${port}`;

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  // One more than there are cores, since a test spends much of its time waiting.
  workers: Math.min(availableParallelism() + 1, 8),
  retries: 0,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  reporter: "list",
  use: { baseURL, launchOptions, screenshot: "only-on-failure", actionTimeout: 15_000 },
  projects: [
    { name: "desktop", use: devices["Desktop Chrome"], grepInvert: /@only-phone/ },
    {
      name: "phone",
      use: { ...devices["Pixel 5"], viewport: { width: 360, height: 720 } },
      grep: /@phone|@only-phone/,
    },
  ],
  webServer: {
    command: process.env.SOLVEONCE_BIN ? `"${binary}"` : "cargo run",
    cwd: root,
    env: { ...serverEnv(port, process.env.END2END_DATA_DIR), RUST_LOG: process.env.RUST_LOG ?? "warn" },
    url: `${baseURL}/readyz`,
    // Long enough for a first build.
    timeout: 20 * 60_000,
    gracefulShutdown: { signal: "SIGTERM", timeout: 10_000 },
  },
});
