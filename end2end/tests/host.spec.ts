// The host's path, each test in a league of its own.

import type { Page } from "@playwright/test";
import { becomeVisitor, download, expect, ownServerTest, PASSWORD, submit, type Player, visit } from "../support";

const test = ownServerTest.extend<{ host: Player }>({
  host: async ({ player, server }, use) => {
    await server.run("make-host", player.name);
    await use(player);
  },
});

async function manage(page: Page, name: string): Promise<void> {
  await visit(page, "/host");
  await page.getByTestId("host-player").filter({ hasText: name }).getByTestId("host-manage").click();
}

test("the printed link makes one host, and being first does not", async ({ page, server, newPlayer, consoleCheck }) => {
  consoleCheck.allowStatus(422);
  const first = await newPlayer();
  await visit(first.page, "/host");
  await expect(first.page.getByText("This page is for the league's host")).toBeVisible();
  await expect(first.page.getByRole("link", { name: "Host" })).toHaveCount(0);

  const [link] = /\/host\?token=\S+/.exec(server.output)!;
  await visit(page, link);
  await submit(page, { "auth-name": "Ms Okafor", "auth-password": PASSWORD }, "auth-register");
  await page.getByTestId("host-become").click();
  await expect(page.getByTestId("host-invitation")).toHaveValue(new RegExp(`^${server.url}/\\?code=\\w{8}$`));
  await expect(page.getByText("This link works on this computer only")).toBeVisible();
  await expect(page).toHaveURL("/host");
  await expect(page.getByRole("link", { name: "Host" })).toBeVisible();

  await visit(first.page, link);
  await first.page.getByTestId("host-become").click();
  await expect(first.page.getByTestId("auth-status")).toHaveText("This link has expired or was already used.");
});

test("the host sees how old the newest backup is", { tag: "@phone" }, async ({ host: { page } }) => {
  await expect(async () => {
    await visit(page, "/host");
    await expect(page.getByTestId("host-backups")).toContainText("The newest daily backup was made", { timeout: 500 });
  }).toPass();
});

test("a choice that is not saved yet stays while the list grows and the league changes", async ({ host }) => {
  const { page } = host;
  await visit(page, "/host");
  const [zone, difficulty] = [page.getByTestId("host-time-zone"), page.getByTestId("host-daily-difficulty")];
  await zone.selectOption("Africa/Accra");
  await difficulty.selectOption("hard");
  await submit(page, { "host-join-code": "another" }, "host-join-code-save");
  await expect(page.getByTestId("host-invitation")).toHaveValue(/code=another/);
  await expect(zone.locator("option").last()).toHaveText("Zulu");
  await expect(zone).toHaveValue("Africa/Accra");
  await expect(difficulty).toHaveValue("hard");
});

test("the league's name, time zone and gifts can be changed", { tag: "@phone" }, async ({ host: { page } }) => {
  await visit(page, "/host");
  await page.getByTestId("host-time-zone").selectOption("America/New York");
  await page.getByTestId("host-gifts").uncheck();
  await submit(page, { "host-league-name": "</title></script> &lt;" }, "host-save");
  await expect(page.getByTestId("request-status")).toHaveText("Changed the league's settings");
  await expect(page.getByRole("link", { name: "</title></script> &lt;" })).toBeVisible();

  await page.getByRole("link", { name: "Friends" }).click();
  await expect(page).toHaveTitle("Friends · </title></script> &lt;");
  await expect(page.getByTestId("friend-add")).toBeVisible();
  await expect(page.getByTestId("gift-review")).toHaveCount(0);

  await visit(page, "/host");
  await expect(page).toHaveTitle("Host · </title></script> &lt;");
  await expect(page.getByTestId("host-time-zone")).toHaveValue("America/New_York");
  await expect(page.getByTestId("host-gifts")).not.toBeChecked();
});

test("a join code is in the invitation, and is needed to register", async ({ host, consoleCheck }) => {
  consoleCheck.allowStatus(422);
  const { page } = host;
  await visit(page, "/host");
  const qrCode = page.getByTestId("host-qr-code").locator("path");
  const before = await qrCode.getAttribute("d");
  await submit(page, { "host-join-code": "100% owls" }, "host-join-code-save");
  await expect(page.getByTestId("host-invitation")).toHaveValue(/\?code=/);
  await expect(qrCode).not.toHaveAttribute("d", before!);
  await page.getByRole("button", { name: "Copy" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  const invitation = await page.getByTestId("host-invitation").inputValue();

  await becomeVisitor(page);
  await visit(page, "/");
  await submit(page, { "auth-name": "Newcomer", "auth-password": PASSWORD }, "auth-register");
  await expect(page.getByTestId("auth-status")).toHaveText("That is not this league's join code.");
  await visit(page, invitation);
  await expect(page.getByTestId("auth-join-code")).toHaveValue("100% owls");
  await submit(page, { "auth-name": "Newcomer", "auth-password": PASSWORD }, "auth-register");
  await expect(page).toHaveURL("/play");
});

test("a host closes the league to newcomers, and opens it to anyone", { tag: "@phone" }, async ({ host, newPlayer }) => {
  const { page } = host;
  await visit(page, "/host");
  await expect(page.getByTestId("host-invitation")).toHaveValue(/\?code=\w{8}$/);
  const choose = async (registration: string, said: RegExp) => {
    await page.getByTestId("host-registration").selectOption(registration);
    await page.getByTestId("host-join-code-save").click();
    await expect(page.getByText(said)).toBeVisible();
  };
  const stranger = (await newPlayer()).page;
  await becomeVisitor(stranger);

  await choose("nobody", /Nobody new can register/);
  await visit(stranger, "/");
  await expect(stranger.getByTestId("auth-register")).toBeHidden();

  await choose("anyone", /may register, and then read/);
  await visit(stranger, "/");
  await submit(stranger, { "auth-name": "Newcomer", "auth-password": PASSWORD }, "auth-register");
  await expect(stranger).toHaveURL("/play");
});

test("a player is found, renamed, corrected and exported", { tag: "@phone" }, async ({ page, host, newPlayer }) => {
  const pupil = await newPlayer("Rude name");
  await pupil.earnPoints();
  await visit(page, "/host");
  await expect(page.getByTestId("host-player")).toContainText([host.name, "Rude name"]);
  await submit(page, { "host-search": "rude" }, "host-search-submit");
  await expect(page.getByTestId("host-player")).toHaveText([/^Rude name/]);
  await page.getByTestId("host-manage").click();

  await submit(page, { "host-player-name": "Sam" }, "host-rename");
  await expect(page.getByRole("dialog")).toContainText("Sam Score 10");
  await submit(page, { "host-points": "-4", "host-reason": "Copied an answer" }, "host-correct");
  await expect(page.getByRole("dialog")).toContainText("Score 6 · Balance 6");
  await expect(page.getByTestId("request-status")).toHaveText(["Renamed Rude name to Sam", "Corrected points: −4 for Sam"]);
  await page.getByTestId("dialog-close").click();

  await visit(pupil.page, "/history");
  await expect(pupil.page.getByTestId("history-row").first()).toHaveText(/Correction: Copied an answer.*−46$/);
  expect(await download(page, "host-standings")).toContainEqual(expect.stringMatching(/^1,Sam,.*6,6/));
  const [, ...ledger] = await download(page, "host-ledger");
  expect(ledger).toEqual([expect.stringContaining("Easy Binary"), expect.stringContaining("Copied an answer")]);
});

test("a ban shuts a player out until it is lifted", async ({ host: { page }, newPlayer, consoleCheck }) => {
  consoleCheck.allowStatus(403);
  const pupil = await newPlayer();
  await manage(page, pupil.name);
  await page.getByTestId("host-ban").click();
  await expect(page.getByRole("dialog")).toContainText("Banned");

  await visit(pupil.page, "/rewards");
  await submit(pupil.page, { "auth-name": pupil.name, "auth-password": PASSWORD }, "auth-sign-in");
  await expect(pupil.page.getByTestId("auth-status")).toHaveText("The host has suspended this account.");

  await page.getByTestId("host-ban").click();
  await expect(page.getByRole("dialog")).not.toContainText("Banned");
  await pupil.page.getByTestId("auth-sign-in").click();
  await expect(pupil.page).toHaveURL("/rewards");
});

test("a host's reset link lets a player back in", async ({ host: { page }, newPlayer }) => {
  const pupil = await newPlayer();
  await manage(page, pupil.name);
  await page.getByTestId("host-reset").click();
  const link = await page.getByTestId("host-reset-link").inputValue();

  await becomeVisitor(pupil.page);
  await visit(pupil.page, link);
  await expect(pupil.page.getByTestId("reset-owner")).toContainText(pupil.name);
  await submit(pupil.page, { "reset-password": "a new password" }, "reset-submit");
  await expect(pupil.page).toHaveURL("/play");
  expect((await pupil.me()).id).toBe(pupil.id);
  await visit(pupil.page, link);
  await expect(pupil.page.getByTestId("reset-problem")).toContainText("was already used");
});

test("a large league's players come in pages", async ({ page, host, request }) => {
  for (let index = 10; index < 60; index++) {
    await request.post("/api/auth/register", { data: { name: `Newcomer ${index}`, password: PASSWORD } });
  }
  await visit(page, "/host");
  const rows = page.getByTestId("host-player");
  await expect(rows).toHaveCount(50);
  await page.getByTestId("page-next").click();
  await expect(rows).toHaveText([new RegExp(`^${host.name}`)]);
  await expect(rows).toBeInViewport();
  await page.getByTestId("page-first").click();
  await expect(rows).toHaveCount(50);
});
