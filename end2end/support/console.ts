import type { BrowserContext } from "@playwright/test";

/** Collects what browsers complain about: console errors and warnings, uncaught errors, CSP violations. */
export class ConsoleCheck {
  private readonly complaints: string[] = [];
  private readonly allowed: RegExp[] = [];

  async watch(context: BrowserContext): Promise<void> {
    context.on("console", (message) => {
      if (["error", "warning"].includes(message.type())) {
        this.complaints.push(`${message.text()} (${message.location().url})`);
      }
    });
    context.on("weberror", (error) => this.complaints.push(String(error.error().stack)));
    await context.addInitScript(() => {
      addEventListener("securitypolicyviolation", (event) => {
        console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`);
      });
    });
  }

  /** Allows the line that Chromium logs for a response with one of these statuses. */
  allowStatus(...statuses: number[]): void {
    this.allowed.push(new RegExp(`^Failed to load resource: .* status of (${statuses.join("|")})`));
  }

  /** Allows the line that Chromium logs for a request that got no answer. */
  allowNetworkErrors(): void {
    this.allowed.push(/^Failed to load resource: net::ERR_/);
  }

  /** Allows the complaints that match `pattern`. */
  allow(pattern: RegExp): void {
    this.allowed.push(pattern);
  }

  unexpected(): string[] {
    return this.complaints.filter((text) => !this.allowed.some((pattern) => pattern.test(text)));
  }
}
