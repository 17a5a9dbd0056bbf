// Firefox and WebKit, as systems package them. Playwright drives only its own builds, so these use WebDriver.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect } from "@playwright/test";
import { Builder, By, type WebDriver, type WebElement } from "selenium-webdriver";
import { test as base } from "./fixtures";
import { freePort, root } from "./server";

export type Engine = "Firefox" | "WebKit";

/** Where `scripts/setup` puts geckodriver, and where macOS has Firefox. */
const OTHER_FOLDERS = [path.join(root, "target/tools/geckodriver/bin"), "/Applications/Firefox.app/Contents/MacOS"];

const POLLING = { timeout: 30_000, intervals: [50] };

function findProgram(...names: string[]): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), ...OTHER_FOLDERS];
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => existsSync(file));
}

/** The first of `names` that is installed. Without one the test is skipped, except in CI, where it fails. */
function requireProgram(...names: string[]): string {
  const program = findProgram(...names);
  const advice = `${names[0]} is not installed. See what scripts/setup test says.`;
  base.skip(!program && !process.env.CI, advice);
  if (!program) throw new Error(advice);
  return program;
}

/** One browser, with the programs that it needs and a home folder of its own. */
export class OtherBrowser {
  driver!: WebDriver;
  private readonly home = mkdtempSync(path.join(tmpdir(), "solveonce-browser-"));
  private readonly stops: (() => Promise<unknown>)[] = [];

  constructor(private readonly baseURL: string) {}

  async start(engine: Engine): Promise<void> {
    if (engine === "Firefox") {
      const binary = requireProgram("firefox-esr", "firefox");
      const prefs = { "browser.download.folderList": 2, "browser.download.dir": this.home };
      const options = { binary, args: ["-headless"], prefs };
      await this.connect(requireProgram("geckodriver"), {}, { browserName: "firefox", "moz:firefoxOptions": options });
    } else {
      const driver = requireProgram("WebKitWebDriver");
      // WebKitGTK has no headless mode. Xvfb picks a free display, and prints its number once it is ready.
      const screen = this.run(requireProgram("Xvfb"), ["-displayfd", "1", "-screen", "0", "1280x1100x24"]);
      const [display] = (await once(screen.stdout, "data")) as [Buffer];
      const env = { DISPLAY: `:${String(display).trim()}`, GDK_BACKEND: "x11", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
      await this.connect(driver, env, { browserName: "MiniBrowser" });
    }
    await this.driver.manage().window().setRect({ width: 1024, height: 768 });
  }

  private run(program: string, args: string[], env = {}) {
    // Without its XDG settings, a browser keeps its files and its downloads in the home folder.
    const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("XDG_")));
    const child = spawn(program, args, {
      env: { ...inherited, HOME: this.home, ...env },
      stdio: ["ignore", "pipe", "ignore"],
    });
    child.stdout.resume();
    this.stops.push(async () => child.kill() && (await once(child, "exit")));
    return child;
  }

  private async connect(program: string, env: object, capabilities: object): Promise<void> {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    this.run(program, [`--port=${port}`], env);
    await expect(() => fetch(`${url}/status`)).toPass(POLLING);
    this.driver = await new Builder().disableEnvironmentOverrides().usingServer(url).withCapabilities(capabilities).build();
    // A browser that hangs must not keep its driver from being stopped.
    this.stops.push(() => Promise.race([this.driver.quit(), setTimeout(10_000, undefined, { ref: false })]));
  }

  async stop(): Promise<void> {
    for (const stop of this.stops.reverse()) await stop().catch(console.error);
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Loads `path` and waits until it is live. */
  async visit(path: string): Promise<void> {
    await this.driver.get(this.baseURL + path);
    await this.hydrated();
  }

  async hydrated(): Promise<void> {
    await this.find("body[data-hydrated]");
  }

  /** Waits for an element. WebDriver's own waiting fails in WebKit if another page loads meanwhile. */
  async find(selector: string): Promise<WebElement> {
    let element!: WebElement;
    await expect(async () => (element = await this.driver.findElement(By.css(selector)))).toPass(POLLING);
    return element;
  }

  async click(testId: string): Promise<void> {
    await (await this.find(`[data-testid="${testId}"]:not(:disabled)`)).click();
  }

  async type(testId: string, text: string): Promise<void> {
    await (await this.find(`[data-testid="${testId}"]`)).sendKeys(text);
  }

  /** Waits until an element shows exactly `text`. */
  async expectText(testId: string, text: string): Promise<void> {
    const shown = () => this.driver.findElement(By.css(`[data-testid="${testId}"]`)).getText();
    await expect(async () => expect(await shown(), testId).toBe(text)).toPass(POLLING);
  }

  /** The text of the CSV files that the browser has saved so far. */
  savedCsv(): string {
    const files = readdirSync(this.home).filter((name) => name.endsWith(".csv"));
    return files.map((name) => readFileSync(path.join(this.home, name), "utf8")).join("");
  }
}

/** A test with a browser of the `engine` that it names. Its `player` acts through the API, as another device. */
export const test = base.extend<{ engine: Engine; other: OtherBrowser }>({
  engine: ["Firefox", { option: true }],

  other: async ({ engine, baseURL }, use) => {
    const browser = new OtherBrowser(baseURL!);
    try {
      await browser.start(engine);
      await use(browser);
    } finally {
      await browser.stop();
    }
  },
});
