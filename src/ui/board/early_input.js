// Keeps what a player does on the board while the wasm is on its way, and hands it over once the board is live.
//
// The board's own handlers then get the same events in the same order, so no rule of play is repeated here.
// Until then, the board shows what has been pressed, and not what will come of it.
// `start.js` ends this, by calling `handOverInput` or `stopKeepingInput`.

"use strict";

const PLAYABLE_GRID = ".board:not([inert]) .grid:not(.solved)";
const BOARD_BUTTON = ".pad > button, .tools > button";
const KEPT_EVENTS = ["pointerdown", "pointermove", "pointerup", "pointercancel", "click", "keydown", "focusin"];
const CURSOR_KEY = /^(Arrow|Home$|End$)/;

const grid = document.querySelector(PLAYABLE_GRID);
const entry = grid?.getAttribute("data-entry");
const earlyEvents = [];
const keeping = new AbortController();

if (grid) {
  const options = { capture: true, passive: false, signal: keeping.signal };
  for (const type of KEPT_EVENTS) addEventListener(type, keep, options);
  for (const type of ["mousedown", "contextmenu", "touchmove", "keydown"]) addEventListener(type, holdStill, options);
}

function isForBoard({ type, target, key, pointerId }) {
  // What a key does depends on where the focus is, so every move of the focus counts.
  if (type === "focusin") return true;
  // These two press whatever has the focus. If that is one of the board's buttons, its click is kept.
  if (type === "keydown") return !([" ", "Enter"].includes(key) && target.matches("a, button, summary"));
  if (type === "click" && target.closest(BOARD_BUTTON)) return true;
  return grid.contains(target) && (type !== "pointermove" || target.hasPointerCapture(pointerId));
}

function keep(event) {
  if (!isForBoard(event)) return;
  // The board listens from a moment before the handover, and must not get this event twice or out of turn.
  event.stopPropagation();
  const { target } = event;
  earlyEvents.push({ event, target, bounds: target.getBoundingClientRect() });
  if (event.type === "pointerdown") target.setPointerCapture(event.pointerId);
  showPressed(event);
}

/** Stops the browser from moving the focus, opening a menu or scrolling, where the live board would stop it. */
function holdStill(event) {
  const { type, target, key } = event;
  const isDrag = type === "touchmove" && event.touches.length === 1 && entry !== "cycle";
  const isPlainKey = type === "keydown" && !event.altKey && !event.ctrlKey && !event.metaKey;
  if (
    (type === "mousedown" && target.closest(BOARD_BUTTON)) ||
    ((type === "contextmenu" || isDrag) && grid.contains(target)) ||
    (isPlainKey && isForBoard(event) && (key === " " || CURSOR_KEY.test(key)))
  ) {
    if (event.cancelable) event.preventDefault();
  }
}

/** Rings the chosen cell and the latest tool, and puts a digit or a dot in each cell that has something coming. */
function showPressed({ type, target, key, clientX, clientY }) {
  const chosen = grid.querySelector("[data-early-cursor]");
  const cell = (type === "pointermove" ? document.elementFromPoint(clientX, clientY) : target)?.closest(".cell");
  const tool = target.closest(".tools > button");
  const typed = key ?? target.closest(".pad > button")?.textContent ?? "";

  if (/^\d$/.test(typed)) {
    chosen?.setAttribute("data-early", typed);
  } else if (CURSOR_KEY.test(typed)) {
    // Only the live board knows where the cursor goes.
    chosen?.removeAttribute("data-early-cursor");
  } else if (tool && type === "click") {
    for (const button of tool.parentElement.children) button.toggleAttribute("data-early", button === tool);
  } else if (cell && type !== "keydown") {
    chosen?.removeAttribute("data-early-cursor");
    cell.setAttribute("data-early-cursor", "");
    const writes = entry === "paint" ? type.startsWith("pointer") : entry === "cycle" && type === "click";
    if (writes) cell.setAttribute("data-early", "•");
  }
  if (type !== "focusin") {
    document.querySelector(".board-message").setAttribute("data-early", "Still loading. Play on: your moves are kept.");
  }
}

/** Stops keeping input, and takes its marks off the board. */
function stopKeepingInput() {
  keeping.abort();
  for (const element of document.querySelectorAll("[data-early], [data-early-cursor]")) {
    element.removeAttribute("data-early");
    element.removeAttribute("data-early-cursor");
  }
}

/** Gives the kept input to the live board, unless that has turned out to be over or has left the page. */
function handOverInput() {
  stopKeepingInput();
  const events = earlyEvents.splice(0);
  if (events.length === 0 || document.querySelector(PLAYABLE_GRID) !== grid) return;
  // The focus starts from nowhere again, so that the board sees each of its moves.
  document.activeElement?.blur();
  events.forEach(replay);
}

function replay({ event, target, bounds }) {
  if (event.type === "focusin") return target.focus({ preventScroll: true });
  if (event.type.startsWith("pointer")) {
    // The grid may have been scrolled or zoomed since, so the pointer keeps its place relative to its cell.
    const now = target.getBoundingClientRect();
    const scale = now.width / bounds.width;
    Object.defineProperties(event, {
      clientX: { value: now.left + (event.clientX - bounds.left) * scale },
      clientY: { value: now.top + (event.clientY - bounds.top) * scale },
    });
  }
  target.dispatchEvent(event);
  // The browser ends a capture only for a real event, and the mouse may be down on something else by now.
  if (event.type === "pointerup" && target.hasPointerCapture(event.pointerId)) {
    target.releasePointerCapture(event.pointerId);
  }
}
