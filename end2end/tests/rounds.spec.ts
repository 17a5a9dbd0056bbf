// Rounds, each test in a league of its own: a host at a desk, a projector, and players on phones.

import { randomUUID } from "node:crypto";
import { type BrowserContext, devices, type Page, request } from "@playwright/test";
import { download, expect, hydrated, ownServerTest, PASSWORD, Player, submit, visit } from "../support";
import { expectAccessible } from "../support/axe";
import { shownPuzzle } from "../support/board";
import { fillGrid, type Puzzle, solve } from "../support/solve";

const PROJECTOR = { width: 1280, height: 720 };
const EASY_BINARY = { kind: "binary", difficulty: "easy" };

const test = ownServerTest.extend<{ host: Player; onPhone: (name: string) => Promise<Player> }>({
  host: async ({ player, server }, use) => {
    await server.run("make-host", player.name);
    await use(player);
  },

  onPhone: async ({ browser, baseURL, consoleCheck }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (name) => {
      const context = await browser.newContext({ ...devices["Pixel 5"], viewport: { width: 390, height: 664 }, baseURL });
      contexts.push(context);
      await consoleCheck.watch(context);
      return Player.register(await context.newPage(), name);
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

async function setRound(host: Player, plan: object): Promise<string> {
  const whole = { title: "Friday Cup", puzzles: [EASY_BINARY], prizes: [30, 20, 10], ...plan };
  return (await host.send<{ id: string }>("POST", "/api/host/rounds", whole)).id;
}

/** Opens a puzzle from the round's page, and fills in its solution. */
async function fillIn(player: Player, index: number): Promise<void> {
  await player.page.getByTestId("round-puzzle").nth(index).tap();
  const puzzle = await shownPuzzle(player);
  await fillGrid(player.page, puzzle, solve(puzzle));
}

async function solveAndReturn(player: Player, index: number): Promise<void> {
  await fillIn(player, index);
  await player.page.getByTestId("puzzle-submit").tap();
  await player.page.getByTestId("reward-claim").tap();
  await player.page.getByTestId("round-return").tap();
  await expect(player.page.getByTestId("round-puzzle").nth(index)).toContainText("Solved in");
}

/** The names in `testId` that are cut off, off the screen, or too small to read from the back. */
function illegibleNames(screen: Page, testId: string): Promise<string[]> {
  return screen.getByTestId(testId).locator("bdi").evaluateAll((names) =>
    names
      .filter((name) => {
        const { right, bottom, height } = name.getBoundingClientRect();
        const isCut = name.scrollWidth > name.clientWidth || height > name.parentElement!.clientHeight;
        return isCut || right > innerWidth || bottom > innerHeight || parseFloat(getComputedStyle(name).fontSize) < 24;
      })
      .map((name) => name.textContent ?? ""),
  );
}

test("a contest runs from its countdown to its podium, with one phone offline at the end", async ({
  host,
  onPhone,
  consoleCheck,
}) => {
  test.slow();
  consoleCheck.allowNetworkErrors();
  const desk = host.page;
  const [ada, bo, cy] = [await onPhone("Ada"), await onPhone("Bo"), await onPhone("Cy")];
  await visit(ada.page, "/play");

  await visit(desk, "/host");
  await desk.getByTestId("host-rounds").click();
  await desk.getByTestId("round-title").fill("Friday Cup");
  await desk.getByRole("button", { name: "Remove Easy Sudoku" }).click();
  await desk.getByRole("button", { name: "Remove Easy Nonogram" }).click();
  await desk.getByTestId("round-add-binary-easy").click();
  await desk.getByTestId("round-start").selectOption("In 15 minutes");
  await desk.getByTestId("round-save").click();
  const opening = desk.context().waitForEvent("page");
  await desk.getByTestId("round-open-screen").click();
  const screen = await opening;
  await screen.setViewportSize(PROJECTOR);
  await hydrated(screen);
  await expect(screen.getByTestId("screen-qr-code")).toBeVisible();
  await expect(screen.getByRole("button").or(screen.getByRole("link"))).toHaveCount(0);

  await ada.page.getByTestId("round-link").tap();
  await expect(ada.page.getByTestId("round-countdown")).toHaveText(/^1[345]:\d\d$/);
  for (const { page } of [bo, cy]) await visit(page, ada.page.url());
  await expect(screen.getByTestId("screen-row")).toHaveText(["Ada", "Bo", "Cy"]);
  await expect(ada.page.getByRole("link", { name: "Easy Binary" })).toHaveCount(0);

  await desk.getByTestId("round-start-now").click();
  for (const { page } of [ada, bo, cy]) await expect(page.getByRole("link", { name: "Easy Binary" })).toHaveCount(2);
  await solveAndReturn(bo, 0);
  await expect(screen.getByTestId("screen-row")).toHaveText([/^1Bo10/, "Ada", "Cy"]);
  await solveAndReturn(ada, 0);
  await solveAndReturn(ada, 1);
  await expect(screen.getByTestId("screen-row")).toHaveText([/^1Ada20/, /^2Bo10/, "Cy"]);
  await expect(bo.page.getByTestId("round-standing")).toHaveText([/Ada/, /Bo/]);

  await fillIn(cy, 0);
  const cysWork = desk.getByTestId("round-player").filter({ hasText: "Cy" }).getByTestId("round-work");
  await expect(cysWork).toHaveText([/min in, 100% filled/, "Not started"]);
  await cy.page.context().setOffline(true);
  await cy.page.getByTestId("puzzle-submit").tap();
  await expect(cy.page.getByText("Waiting for a connection").first()).toBeVisible();

  await desk.getByTestId("round-end").click();
  await desk.getByTestId("round-confirm").click();
  const podium = [/^Ada1st wins 30/, /^Bo2nd wins 20/];
  await expect(screen.getByTestId("screen-podium")).toHaveText(podium);
  await expect(ada.page.getByTestId("round-result")).toHaveText("You came 1st of 2");

  await cy.page.context().setOffline(false);
  await expect(cy.page.getByTestId("round-late")).toContainText("after the round had ended");
  await cy.page.getByTestId("reward-claim").tap();
  await expect(cy.page.getByTestId("balance")).toHaveText("10");
  await desk.reload();
  await expect(cysWork.first()).toContainText("Solved after the end");
  await expect(screen.getByTestId("screen-podium")).toHaveText(podium);

  await ada.page.getByRole("main").getByRole("link", { name: "Rewards" }).tap();
  await expect(ada.page.getByText("1st place in Friday Cup")).toBeVisible();
  await ada.page.getByTestId("reward-claim").tap();
  await expect(ada.page.getByTestId("balance")).toHaveText("50");
  expect(await download(desk, "round-export")).toHaveLength(1 + 3 * 2);
});

test("a round opens and closes by the server's clock, whatever the phone's says", async ({ host, onPhone }) => {
  const { page } = await onPhone("Ada");
  await page.clock.setSystemTime(Date.now() + 3 * 3600_000);
  const id = await setRound(host, { wait_minutes: 15, minutes: 20 });
  await visit(page, `/rounds/${id}`);
  await expect(page.getByTestId("round-countdown")).toHaveText(/^1[345]:\d\d$/);
  await expectAccessible(page);

  // This is the last that the page hears from the server by itself.
  const [starts_at, ends_at] = [4000, 9000].map((ms) => new Date(Date.now() + ms).toISOString());
  await host.send("PUT", `/api/host/rounds/${id}`, { title: "Sprint", puzzles: [EASY_BINARY], starts_at, ends_at });
  await expect(page.getByRole("link", { name: "Easy Binary" })).toBeVisible();
  await page.getByTestId("round-puzzle").tap();
  await expect(page.getByTestId("puzzle-round")).toContainText("Sprint");
  await expect(page.getByTestId("puzzle-hint").or(page.getByTestId("puzzle-skip"))).toHaveCount(0);
  await expect(page.getByTestId("puzzle-round")).toContainText("Ended");
});

test("the host starts in two presses, sees a script flagged, strikes it and adds time", async ({ host, newPlayer }) => {
  const { page } = host;
  await visit(page, "/host");
  await page.getByTestId("host-rounds").click();
  await expect(page.getByRole("button", { name: "Start now" })).toBeEnabled();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Start now" }).click();
  await expect(page.getByTestId("round-countdown")).toHaveText(/^(20|19):\d\d$/);

  const script = await newPlayer("Script");
  const id = page.url().split("/").pop()!;
  const { puzzles } = await script.get<{ puzzles: { id: string }[] }>(`/api/rounds/${id}`);
  const binary = await script.get<Puzzle>(`/api/puzzles/${puzzles[0].id}`);
  await script.send("POST", `/api/puzzles/${binary.id}/hints`, { grid: binary.givens });
  const sudoku = await script.get<Puzzle>(`/api/puzzles/${puzzles[1].id}`);
  await script.send("POST", `/api/puzzles/${sudoku.id}/submissions`, { answer: solve(sudoku) });

  await expect(page.getByTestId("round-work")).toHaveText([/1 hint: \w/, /Too fast for a person/, "Not started"]);
  await expect(page.getByTestId("round-technique")).toHaveCount(1);
  await expectAccessible(page);
  await page.getByTestId("round-strike").click();
  await expect(page.getByTestId("round-player")).toContainText("Struck from the round");
  await page.getByTestId("round-extend").click();
  await expect(page.getByTestId("round-countdown")).toHaveText(/^2[34]:\d\d$/);

  await visit(script.page, `/rounds/${id}`);
  await expect(script.page.getByText("The host has taken you out")).toBeVisible();
  await expect(script.page.getByTestId("round-standing")).toHaveCount(0);
});

test("a round that has not started is edited and deleted", { tag: "@phone" }, async ({ host, consoleCheck }) => {
  consoleCheck.allowStatus(404);
  const { page } = host;
  const id = await setRound(host, { wait_minutes: 15, minutes: 20 });
  await visit(page, `/host/rounds/${id}`);
  await page.getByTestId("round-edit").click();
  await page.getByTestId("round-length").selectOption("A week");
  await submit(page, { "round-title": "<b>Homework</b>", "round-prizes": "five" }, "round-save");
  await expect(page.getByText("Write the prizes as whole numbers")).toBeVisible();
  await submit(page, { "round-prizes": "5" }, "round-save");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Homework</b>");
  const edited = await host.get<{ prizes: number[]; starts_at: string; ends_at: string }>(`/api/rounds/${id}`);
  expect([edited.prizes, Date.parse(edited.ends_at) - Date.parse(edited.starts_at)]).toEqual([[5], 7 * 24 * 3600_000]);

  await page.getByTestId("round-delete").click();
  await page.getByTestId("round-confirm").click();
  await expect(page.getByText("No rounds yet")).toBeVisible();
});

test("the screen's invitation leads a newcomer through registering to the round", async ({ host, browser }) => {
  await expect(await host.page.request.post("/api/auth/join-code", { data: { code: "owls" } })).toBeOK();
  const id = await setRound(host, { wait_minutes: 15, minutes: 20 });
  const { invitation } = await host.get<{ invitation: { link: string } }>(`/api/rounds/${id}/screen`);
  const page = await browser.newPage();
  await visit(page, invitation.link);
  await submit(page, { "auth-name": "Newcomer", "auth-password": PASSWORD }, "auth-register");
  await expect(page.getByTestId("round-countdown")).toBeVisible();
  await page.close();
});

test("the screen shows every name of a class of 35, large enough to read", async ({ host, baseURL }) => {
  test.slow();
  const screen = host.page;
  const id = await setRound(host, { title: "7B: the spring contest", wait_minutes: 5, minutes: 20 });
  const first = ["Alexandra", "Muhammad", "Zoë", "Oluwaseun", "Mei", "Christopher", "Ingrid"];
  const pupils = [];
  for (const name of first.flatMap((name) => ["B", "K", "M", "S", "W"].map((initial) => `${name} ${initial}`))) {
    const pupil = await request.newContext({ baseURL });
    await expect(await pupil.post("/api/auth/register", { data: { name, password: PASSWORD } })).toBeOK();
    await pupil.get(`/api/rounds/${id}`);
    pupils.push(pupil);
  }
  await screen.setViewportSize(PROJECTOR);
  await visit(screen, `/rounds/${id}/screen`);
  await expect(screen.getByTestId("screen-row")).toHaveCount(35);
  expect(await illegibleNames(screen, "screen-row")).toEqual([]);
  await expectAccessible(screen);

  await host.send("POST", `/api/host/rounds/${id}/start`);
  await screen.emulateMedia({ reducedMotion: "no-preference" });
  await expect(screen.getByText("Time left")).toBeVisible();
  const sliding = screen.evaluate(() => new Promise((resolve) => addEventListener("transitionrun", (event) => resolve(event.propertyName))));
  const { puzzles } = (await (await pupils[0].get(`/api/rounds/${id}`)).json()) as { puzzles: { id: string }[] };
  const grids: Puzzle[] = [];
  for (const pupil of pupils) grids.push((await (await pupil.get(`/api/puzzles/${puzzles[0].id}`)).json()) as Puzzle);
  for (const [index, pupil] of [...pupils.entries()].slice(3).reverse()) {
    const answer = { data: { answer: solve(grids[index]) }, headers: { "Idempotency-Key": randomUUID() } };
    await expect(await pupil.post(`/api/puzzles/${puzzles[0].id}/submissions`, answer)).toBeOK();
  }
  expect(await sliding).toBe("translate");
  await expect(screen.getByTestId("screen-row").locator("strong")).toHaveCount(32);
  await expect.poll(() => illegibleNames(screen, "screen-row")).toEqual([]);
  // Latecomers still find the way in.
  await expect(screen.getByTestId("screen-qr-code")).toBeInViewport({ ratio: 1 });
  await expect(screen.getByText(/^Join at http/)).toBeInViewport({ ratio: 1 });
  await expectAccessible(screen);

  await host.send("POST", `/api/host/rounds/${id}/end`);
  await expect(screen.getByText("Final standings")).toBeVisible();
  await expect(screen.getByTestId("screen-podium").or(screen.getByTestId("screen-row"))).toHaveCount(35);
  for (const part of ["screen-podium", "screen-row"]) expect(await illegibleNames(screen, part)).toEqual([]);
  await expectAccessible(screen);
  await Promise.all(pupils.map((pupil) => pupil.dispose()));
});

test.describe("with a short idle time", () => {
  test.use({ settings: { SESSION_IDLE_SECS: "10", SESSION_WARNING_SECS: "6" } });

  test("the screen outlasts it untouched", async ({ host }) => {
    const ends_at = new Date(Date.now() + 15_000).toISOString();
    await visit(host.page, `/rounds/${await setRound(host, { ends_at })}/screen`);
    await expect(host.page.getByText("Final standings")).toBeVisible({ timeout: 30_000 });
  });
});
