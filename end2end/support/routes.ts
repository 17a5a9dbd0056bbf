import { readFile } from "node:fs/promises";
import path from "node:path";
import type { Player } from "./player";
import { root } from "./server";
import { type Puzzle, solve } from "./solve";

/** The routes that are only for somebody who is not signed in, with an address for each. */
export const VISITOR_PAGES: Record<string, string> = { "/": "/?error=wrong_password", "/reset": "/reset?token=any" };

/**
 * Every other route of the app, with an address at which it has something to show to `host`. The routes are read
 * from the app's own list, so that a new page cannot be left out.
 */
export async function signedInPages(host: Player): Promise<Record<string, string>> {
  await host.send("POST", "/api/host/prizes", { name: "A sticker", price: 7, stock: 3 });
  const plan = { title: "Friday Cup", puzzles: [{ kind: "binary", difficulty: "easy" }], prizes: [30], minutes: 20 };
  const round = await host.send<{ id: string }>("POST", "/api/host/rounds", plan);
  const daily = await host.get<Puzzle>("/api/puzzles/daily?kind=binary");
  await host.send("POST", `/api/puzzles/${daily.id}/submissions`, { answer: solve(daily) });
  const puzzle = await host.nextPuzzle("nonogram", "expert");

  const source = await readFile(path.join(root, "src/ui/app/mod.rs"), "utf8");
  const routes = [...source.matchAll(/path!\("([^"]+)"\)/g)].map(([, route]) => route);
  const address = (route: string) =>
    route
      .replace("/puzzles/:id", `/puzzles/${puzzle.id}`)
      .replace("/dailies/:id", `/dailies/${daily.id}`)
      .replace("/rounds/:id", `/rounds/${round.id}`);
  return Object.fromEntries(routes.filter((route) => !VISITOR_PAGES[route]).map((route) => [route, address(route)]));
}
