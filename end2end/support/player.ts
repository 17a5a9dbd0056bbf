import { randomUUID } from "node:crypto";
import { type APIResponse, expect, type Page } from "@playwright/test";
import { type Puzzle, solve } from "./solve";

export const PASSWORD = "correct horse battery";

export interface Me {
  id: string;
  name: string;
  display_name: string;
  score: number;
  balance: number;
}

export interface Reward {
  id: string;
  points: number;
}

/** A name that no other test has. */
export function newName(): string {
  return `player-${randomUUID().slice(0, 8)}`;
}

async function json<T>(response: APIResponse): Promise<T> {
  await expect(response).toBeOK();
  return (await response.json()) as T;
}

/** A registered player, signed in on `page`. The methods call the API with that page's cookies. */
export class Player {
  private constructor(
    readonly page: Page,
    readonly id: string,
    readonly name: string,
  ) {}

  static async register(page: Page, name = newName()): Promise<Player> {
    const response = await page.request.post("/api/auth/register", { data: { name, password: PASSWORD } });
    const { user } = await json<{ user: Me }>(response);
    return new Player(page, user.id, user.name);
  }

  async get<T>(path: string): Promise<T> {
    return json(await this.page.request.get(path));
  }

  /** Sends a write with a new key, and expects it to succeed. */
  async send<T>(method: string, path: string, data: object = {}): Promise<T> {
    const headers = { "Idempotency-Key": randomUUID() };
    return json(await this.page.request.fetch(path, { method, data, headers }));
  }

  me(): Promise<Me> {
    return this.get("/api/me");
  }

  nextPuzzle(kind = "binary", difficulty = "easy"): Promise<Puzzle> {
    return this.get(`/api/puzzles/next?kind=${kind}&difficulty=${difficulty}`);
  }

  /** Solves a puzzle, and leaves its reward unclaimed. */
  async earnReward(kind?: string, difficulty?: string): Promise<Reward> {
    const puzzle = await this.nextPuzzle(kind, difficulty);
    const path = `/api/puzzles/${puzzle.id}/submissions`;
    return (await this.send<{ reward: Reward }>("POST", path, { answer: solve(puzzle) })).reward;
  }

  /** Solves a puzzle and claims its reward. */
  async earnPoints(kind?: string, difficulty?: string): Promise<number> {
    const reward = await this.earnReward(kind, difficulty);
    await this.send("POST", `/api/rewards/${reward.id}/claim`);
    return reward.points;
  }

  async give(other: Player, amount: number): Promise<void> {
    await this.send("POST", "/api/transfers", { to: other.name, amount });
  }

  /** Sends a friend request. Two that cross make a friendship. */
  async befriend(other: Player): Promise<void> {
    await this.send("POST", "/api/friends/requests", { to: other.name });
  }
}
