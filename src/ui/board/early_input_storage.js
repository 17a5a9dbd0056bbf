// Keeps early input for a player who reloads the page or leaves it before it has come to life.
// `early_input.rs` puts it after `early_input.js`.

const STORAGE_NAME = document.currentScript.dataset.storage;
/** The grid that the input is meant for. */
const shown = [...(grid?.querySelectorAll(".cell") ?? [])].map((cell) => cell.getAttribute("aria-label")).join();
/** What the board's handlers read of an event. */
const EVENT_FIELDS = "key code shiftKey ctrlKey metaKey altKey button detail pointerId isPrimary clientX clientY".split(" ");

function storeEarlyEvents() {
  const events = earlyEvents.map(({ event, target, bounds }) => ({
    type: event.type,
    fields: Object.fromEntries(EVENT_FIELDS.map((name) => [name, event[name]])),
    testid: target.closest("[data-testid]")?.getAttribute("data-testid"),
    bounds,
  }));
  const hasPlayed = events.some(({ type }) => type !== "focusin");
  if (hasPlayed) sessionStorage.setItem(STORAGE_NAME, JSON.stringify({ shown, events }));
}

/** Takes up the input of an earlier visit, unless the grid has moved on since. */
function takeStoredEvents() {
  const stored = JSON.parse(sessionStorage.getItem(STORAGE_NAME));
  sessionStorage.removeItem(STORAGE_NAME);
  if (stored?.shown !== shown) return;
  for (const { type, fields, testid, bounds } of stored.events) {
    const Kind = type === "keydown" ? KeyboardEvent : PointerEvent;
    const event = new Kind(type, { ...fields, bubbles: true, cancelable: true });
    const target = document.querySelector(`[data-testid="${testid}"]`) ?? document.body;
    earlyEvents.push({ event, target, bounds });
    showPressed({ ...fields, type, target });
  }
}

/** A page that Back has restored still has its events, which a later visit may have played. Storage decides. */
function startAfreshIfRestored({ persisted }) {
  if (persisted && earlyEvents.splice(0).length > 0) location.reload();
}

try {
  takeStoredEvents();
  addEventListener("pagehide", storeEarlyEvents);
  addEventListener("pageshow", startAfreshIfRestored);
} catch {
  // The browser blocks storage, so early input lasts only as long as the page.
}
