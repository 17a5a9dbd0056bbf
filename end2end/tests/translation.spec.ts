// Browsers rewrite a page's text: to translate it, or to link what looks like a phone number.

import { expect, hydrated, test, visit } from "../support";
import { holdBack } from "../support/mishaps";
import { translate } from "../support/translator";

for (const when of ["before", "after"]) {
  test(`translated ${when} hydration, a page stays usable and its figures right`, async ({ page, player }) => {
    const { points } = await player.earnReward();
    const release = await holdBack(page, /\.wasm$/);
    await page.goto("/rewards");
    if (when === "before") await translate(page);
    release();
    await hydrated(page);
    if (when === "after") await translate(page);
    const heading = page.getByRole("heading", { level: 1 });
    await expect(heading).toHaveText("REWARDS");

    await page.getByTestId("reward-claim").click();
    await expect(page.getByTestId("balance")).toHaveText(String(points));

    await page.getByRole("link", { name: "History" }).click();
    await expect(heading).toHaveText("HISTORY");
    await expect(page.getByTestId("history-row")).toHaveText([/EASY BINARY.*\+1010$/]);
    // A text that Leptos replaces, and one that it takes away.
    await page.getByTestId("history-export").click();
    await expect(page.getByTestId("export-progress")).toHaveText("EXPORTED 1 ROW");
    await page.getByTestId("history-kind").selectOption("gift_sent");
    await page.getByTestId("history-filter").click();
    await expect(page.locator("p", { hasText: /entr(y|ies)/i })).toHaveText("0 ENTRIES · CLEAR THE FILTER");
  });
}

test("a translation that arrives after its figure has changed is not shown", async ({ page, player }) => {
  await player.earnPoints();
  await visit(page, "/play");
  await page.getByTestId("balance").evaluate((balance) => {
    const stale = Object.assign(document.createElement("font"), { textContent: "0" });
    [...balance.childNodes].find((node) => node instanceof Text)?.replaceWith(stale);
  });
  await expect(page.getByTestId("balance")).toHaveText("10");
});

test("a translation that reorders a sentence's parts is undone", async ({ page, player }) => {
  await player.earnPoints();
  const release = await holdBack(page, /\.wasm$/);
  await page.goto("/history?kind=reward");
  const sentence = page.locator("p", { has: page.getByRole("link", { name: "Clear the filter" }) });
  await sentence.evaluate((paragraph) => {
    const words = Object.assign(document.createElement("font"), { textContent: "1 Eintrag" });
    paragraph.replaceChildren(...paragraph.children, words);
  });
  release();
  await hydrated(page);
  await expect(sentence).toHaveText("1 entry · Clear the filter");
});

test("a name is neither translated nor taken for a phone number", async ({ newPlayer }) => {
  const name = `tel ${Date.now()}`;
  const { page } = await newPlayer(name);
  const release = await holdBack(page, /\.wasm$/);
  await page.goto("/profile");
  // As iOS does, unless the page asks it not to.
  await page.evaluate(() => {
    if (document.querySelector('meta[name="format-detection"][content*="telephone=no"]')) return;
    for (const text of document.querySelectorAll("bdi")) {
      text.innerHTML = text.innerHTML.replace(/\d{7,}/, '<a href="tel:$&">$&</a>');
    }
  });
  await translate(page);
  release();
  await hydrated(page);
  await expect(page.locator('a[href^="tel:"]')).toHaveCount(0);
  await expect(page.locator(".player-name").first()).toHaveText(name);
});
