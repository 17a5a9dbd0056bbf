// Starts the wasm, and tells the player if it cannot start or has stopped. It has to be JS, since it
// reports on the wasm. `shell.rs` puts it into every page, after `translation.js`. It also calls `early_input.js`,
// which only a puzzle's page has.

const { glue: gluePath, wasm: wasmPath } = document.getElementById("start").dataset;

function showFailure() {
  window.stopKeepingInput?.();
  // An open dialog would keep the notice out of reach, and its buttons no longer work.
  document.querySelectorAll("dialog[open]").forEach((dialog) => dialog.remove());
  // This empties the template, so a second failure adds nothing.
  document.body.prepend(document.getElementById("page-failed").content);
}

// A panic ends in a trap. An exception that passes through the wasm leaves it no more fit to go on.
const isTrap = (error) => error instanceof WebAssembly.RuntimeError;
addEventListener("error", ({ error }) => {
  if (isTrap(error) || error?.stack?.includes(wasmPath)) showFailure();
});
addEventListener("unhandledrejection", ({ reason }) => {
  if (isTrap(reason)) showFailure();
});

// Waiting for the first paint lets the stylesheet have a slow line to itself.
const painted = new Promise((resolve) => {
  const observer = new PerformanceObserver((paints) => {
    if (paints.getEntriesByName("first-contentful-paint").length > 0) resolve();
  });
  observer.observe({ type: "paint", buffered: true });
  // A tab in the background is not painted.
  setTimeout(resolve, 500);
});

/** Lets the browser answer input. A timer would do too, but in a hidden tab it waits a second. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve));
}

/** The wasm runs its effects and futures as microtasks. These are held here until all of the page is hydrated. */
const heldBack = [];

function withoutEffects(step) {
  const queue = queueMicrotask;
  window.queueMicrotask = (task) => heldBack.push(task);
  try {
    return step();
  } finally {
    window.queueMicrotask = queue;
  }
}

// The router listens from before the page is hydrated, and would have another page hydrated against this one's HTML.
// So until then, links and Back load the page that they lead to.
const untilHydrated = new AbortController();
const here = () => location.pathname + location.search;
const rendered = here();
const listening = { capture: true, signal: untilHydrated.signal };
addEventListener("click", (event) => event.target.closest("a") && event.stopPropagation(), listening);
addEventListener("popstate", () => here() !== rendered && location.reload(), listening);

async function start() {
  const [app, wasm] = await Promise.all([import(gluePath), painted.then(() => fetch(wasmPath))]);
  await app.default({ module_or_path: wasm });
  await nextTask();
  await app.download_page();
  await nextTask();
  const buildViews = withoutEffects(app.connect);
  await nextTask();
  const hydrate = withoutEffects(buildViews);
  await nextTask();
  // Hydration expects the body to hold exactly what the app has rendered.
  document.querySelector("body > noscript").remove();
  undoTranslation();
  withoutEffects(hydrate);
  untilHydrated.abort();
  await nextTask();
  heldBack.forEach((task) => queueMicrotask(task));
  // By the next task the board is listening and has its saved grid.
  setTimeout(() => window.handOverInput?.());
}

start().catch((error) => {
  // Leaving the page also ends its downloads, which is no reason to alarm anyone.
  setTimeout(() => {
    console.error(error);
    showFailure();
  }, 1000);
});
