// Carries early input over a reload, which is what a player tries when a page is slow to come to life.
// `shell.rs` puts it after `early_input.js`.

const STORAGE_KEY = "solveonce.early-input";
/** Longer than a reload takes. After more time away, the grid may have moved on. */
const KEPT_MS = 60_000;
/** What the board's handlers read of an event. */
const EVENT_FIELDS = "key code shiftKey ctrlKey metaKey altKey button detail pointerId isPrimary clientX clientY".split(" ");

function storeEarlyEvents() {
  const events = earlyEvents.map(({ event, target, bounds }) => ({
    type: event.type,
    fields: Object.fromEntries(EVENT_FIELDS.map((name) => [name, event[name]])),
    testid: target.closest("[data-testid]")?.getAttribute("data-testid"),
    bounds,
  }));
  const stored = { page: location.pathname, leftAt: Date.now(), events };
  sessionStorage.removeItem(STORAGE_KEY);
  if (events.length > 0) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(stored));
}

/** The next of the league's pages in this tab takes them, and drops them unless it is the same one. */
function takeStoredEvents() {
  const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  sessionStorage.removeItem(STORAGE_KEY);
  if (!grid || stored?.page !== location.pathname || Date.now() - stored.leftAt > KEPT_MS) return;
  for (const { type, fields, testid, bounds } of stored.events) {
    const Kind = type === "keydown" ? KeyboardEvent : PointerEvent;
    const event = new Kind(type, { ...fields, bubbles: true, cancelable: true });
    const target = document.querySelector(`[data-testid="${testid}"]`) ?? document.body;
    earlyEvents.push({ event, target, bounds });
    showPressed({ ...fields, type, target });
  }
}

try {
  takeStoredEvents();
  addEventListener("pagehide", storeEarlyEvents);
} catch {
  // The browser blocks storage, so early input lasts only as long as the page.
}
