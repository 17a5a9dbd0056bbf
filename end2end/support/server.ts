import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";

export type Settings = Record<string, string>;

export const root = path.resolve(import.meta.dirname, "../..");

/** `SOLVEONCE_BIN`, else what the shared server's `cargo run` has built. */
export const binary = process.env.SOLVEONCE_BIN
  ? path.resolve(process.env.SOLVEONCE_BIN)
  : path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/solveonce");

// A developer's own settings must not point the tests at a real league.
delete process.env.REDIS_URL;
delete process.env.DEDUP_REDIS_URL;

let portsTaken = 0;

/** Not from port 0, which could give one worker the port of a server that another is restarting. */
export async function freePort(): Promise<number> {
  const port = 11_000 + ((process.pid * 997 + portsTaken++) % 21_000);
  const listener = createServer().listen(port, "127.0.0.1");
  try {
    await once(listener, "listening");
  } catch {
    return freePort();
  }
  await once(listener.close(), "close");
  return port;
}

export function newDataDir(): string {
  return mkdtempSync(path.join(tmpdir(), "solveonce-"));
}

export function serverEnv(port: string, dataDir: string): Settings {
  return { BIND: "127.0.0.1", PORT: port, DATA_DIR: dataDir };
}

/** An app that one test has to itself, with its own port and data folder. */
export class Server {
  /** What it has printed since its last start, on stdout and stderr. */
  output = "";
  private child?: ChildProcess;
  readonly dataDir = newDataDir();

  constructor(
    private readonly port: number,
    private readonly settings: Settings,
  ) {}

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  private get env() {
    return { ...process.env, ...serverEnv(String(this.port), this.dataDir), ...this.settings };
  }

  /** Starts it, or starts it again on the same port and folder, and waits until it can serve. */
  async start(): Promise<void> {
    this.output = "";
    this.child = spawn(binary, { cwd: this.dataDir, env: this.env });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text: string) => (this.output += text));
    }
    const state = async () => {
      const response = await fetch(`${this.url}/readyz`).catch(() => undefined);
      return response?.ok ? "ready" : this.output;
    };
    await expect.poll(state, { timeout: 30_000, intervals: [50] }).toBe("ready");
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.child?.kill(signal)) await once(this.child, "exit");
  }

  /** `kill -9`. */
  kill(): Promise<void> {
    return this.stop("SIGKILL");
  }

  /** Runs a subcommand against this league, and returns its stdout. */
  async run(...args: string[]): Promise<string> {
    return (await promisify(execFile)(binary, args, { env: this.env })).stdout;
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.dataDir, { recursive: true, force: true, maxRetries: 5 });
  }
}
