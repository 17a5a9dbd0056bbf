import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import type { LaunchOptions } from "@playwright/test";

/** A name for this machine under which a page is no secure context, as on a LAN. */
export const LAN_HOST = "league.test";

/** `CHROMIUM`, else a Chromium on the PATH. Without either, Playwright uses its own. */
function installedChromium(): string | undefined {
  // Ubuntu's is a snap, which cannot use Playwright's profile folders.
  const isUbuntu = existsSync("/etc/os-release") && /ubuntu/i.test(readFileSync("/etc/os-release", "utf8"));
  const folders = isUbuntu ? [] : (process.env.PATH ?? "").split(path.delimiter);
  const candidates = folders.flatMap((folder) =>
    ["chromium", "chromium-browser"].map((name) => path.join(folder, name)),
  );
  return process.env.CHROMIUM || candidates.find((file) => existsSync(file));
}

export const launchOptions: LaunchOptions = {
  executablePath: installedChromium(),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`,
  ],
};
