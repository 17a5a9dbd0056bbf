// The wasm, JS and CSS that the binary carries.

import type { APIRequestContext } from "@playwright/test";
import { expect, test } from "../support";

/** A little over the present size, so that growth is noticed. Setting RUSTFLAGS also exceeds it. */
const WASM_CEILING = 400_000;

async function assetPaths(request: APIRequestContext): Promise<string[]> {
  const html = await (await request.get("/")).text();
  const paths = html.match(/\/assets\/[0-9a-f]{16}\/[^"]+/g) ?? [];
  expect(paths.map((path) => path.split(".").pop()).sort()).toEqual(["css", "js", "svg", "wasm"]);
  return paths;
}

test("assets are cached for ever, under this build's address alone", async ({ request }) => {
  for (const path of await assetPaths(request)) {
    expect((await request.get(path)).headers()["cache-control"]).toBe("public, max-age=31536000, immutable");
    expect((await request.get(path.replace(/[0-9a-f]{16}/, "0".repeat(16)))).status()).toBe(404);
  }
});

test("no style rule has the whole page restyled whenever an element comes or goes", async ({ request }) => {
  // Chromium does that if any selector ends in elements of no particular kind below a `:has()`.
  const anyElementBelowHas = /:has\([^{}]*[ >+~](\*|:not\()[^{}]*/g;
  expect("body:has(.a) .b>*,.c:has(.d)>:not(.e){top:0}".match(anyElementBelowHas)).toHaveLength(1);
  const stylesheet = (await assetPaths(request)).find((path) => path.endsWith(".css"));
  expect((await (await request.get(stylesheet ?? "")).text()).match(anyElementBelowHas)).toBeNull();
});

test("assets come in the smallest encoding that the browser takes", async ({ request }) => {
  test.skip(!process.env.SOLVEONCE_BIN, "only a release build compresses them");
  const encodings = { "gzip, br": "br", "gzip, br;q=0": "gzip", identity: undefined };
  for (const path of await assetPaths(request)) {
    const bodies = new Set<string>();
    for (const [accepted, encoding] of Object.entries(encodings)) {
      const response = await request.get(path, { headers: { "Accept-Encoding": accepted } });
      expect(response.headers()["content-encoding"]).toBe(encoding);
      expect(response.headers().vary).toContain("accept-encoding");
      if (encoding === "br") expect(Number(response.headers()["content-length"])).toBeLessThan(WASM_CEILING);
      bodies.add((await response.body()).toString("base64"));
    }
    expect(bodies.size, `the decoded copies of ${path}`).toBe(1);
  }
});
