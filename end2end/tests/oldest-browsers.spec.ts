// The oldest supported browsers cannot be installed everywhere, so these tests compare the assets with data about them.

import type { APIRequestContext } from "@playwright/test";
import loadWabt from "wabt";
import { expect, test } from "../support";
import { openPuzzle } from "../support/board";
import { tooNewInCss, tooNewInScript } from "../support/compatibility";

/** What style/fallbacks.css stands in for. */
const CSS_WITH_FALLBACK = ["container-type", "cqmin", "cqw", "content: … / …", "overflow: clip"];

/** A page works without these. */
const OPTIONAL_CSS = [
  "@media (forced-colors)",
  "align-content: safe",
  "cursor: default",
  "cursor: grab",
  "cursor: pointer",
  "forced-color-adjust",
  "overscroll-behavior",
  "resize",
  "scrollbar-width",
  "text-decoration: wavy",
  "text-wrap",
];

const OPTIONAL_APIS = [
  // The scripts look whether these are there.
  "detached",
  "dispose",
  // Only a touch event is asked for this, and a browser without it sends none.
  "touches",
  // A dependency of Leptos exports code for streams, which the app never runs.
  "byobRequest",
  "respond",
  // This is the wasm's own export, and not `performance.memory`.
  "memory",
];

async function asset(request: APIRequestContext, path: string): Promise<Buffer> {
  const html = await (await request.get("/")).text();
  const response = await request.get(`${/\/assets\/[0-9a-f]+/.exec(html)?.[0]}/${path}`);
  await expect(response).toBeOK();
  return response.body();
}

test("what is too new is noticed", () => {
  const css = "@media not (min-width:1px){a:popover-open{--ink:color-mix(in srgb,red,blue);grid-template-rows:subgrid;top:1lh}}";
  expect(tooNewInCss(css)).toEqual([expect.stringContaining("@media"), ":popover-open", "color-mix()", "grid-template-rows: subgrid", "lh"]);
  const script = "form.requestSubmit(); list.toSorted().at(0); new CompressionStream(); /(?<=a)b/";
  expect(tooNewInScript(script)).toEqual(["requestSubmit", "toSorted", "CompressionStream", "lookbehind"]);
});

test("the stylesheet needs nothing that the oldest browsers lack", async ({ request }) => {
  const tooNew = tooNewInCss(String(await asset(request, "style/main.css")));
  expect(tooNew.filter((name) => ![...CSS_WITH_FALLBACK, ...OPTIONAL_CSS].includes(name))).toEqual([]);
});

test("the scripts need nothing that the oldest browsers lack", async ({ page, player, request }) => {
  // A puzzle's page has every inline script.
  await openPuzzle(player);
  const inline = await page.locator("script").evaluateAll((scripts) => scripts.map((script) => script.textContent ?? ""));
  // The glue names every web API that the wasm calls. Only a release build has lazy pages.
  const scripts = [...inline, String(await asset(request, "pkg/solveonce.js"))];
  if (process.env.SOLVEONCE_BIN) scripts.push(String(await asset(request, "pkg/lazy_pages.js")));
  expect(scripts.flatMap(tooNewInScript).filter((name) => !OPTIONAL_APIS.includes(name))).toEqual([]);
});

test("the wasm uses only the features that work in Safari 15", async ({ request }) => {
  const features = {
    bulk_memory: true,
    multi_value: true,
    mutable_globals: true,
    sat_float_to_int: true,
    sign_extension: true,
    // See `without_externref` in build.rs.
    reference_types: false,
    simd: false,
  };
  const [wabt, wasm] = await Promise.all([loadWabt(), asset(request, "pkg/solveonce.wasm")]);
  expect(() => wabt.readWasm(wasm, features)).not.toThrow();
});
