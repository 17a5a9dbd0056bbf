// Lets a browser translate the page without breaking it.
//
// A translator replaces each text node with a <font> element. Leptos would then fail to hydrate, or go on
// writing to a node that is no longer in the page. So each replaced node is put back beside its translation,
// with its text blanked. When Leptos next changes anything in that element, the translation is removed and
// the texts return, for the translator to work on again.

/** For each translated element, its blanked text nodes with the texts that they had. */
const originals = new WeakMap();

const WATCHED = { childList: true, characterData: true, subtree: true };
const isFont = (node) => node.nodeName === "FONT";
const isText = (node) => node instanceof Text;
const fontsIn = (element) => [...element.childNodes].filter(isFont);
const digitsOf = (texts) => [...texts.join("").replace(/\D/g, "")].sort().join("");

const observer = new MutationObserver((records) => {
  for (const [element, changes] of byElement(records)) {
    if (changes.some((change) => [...change.addedNodes].some(isFont))) {
      acceptTranslation(element, changes);
    } else if (originals.has(element)) {
      showOriginal(element, changes);
    }
  }
  // Forgets the changes that this callback has just made.
  observer.takeRecords();
});
observer.observe(document.body, WATCHED);

/** Groups changes by the element whose children they affect, leaving out those inside a translation. */
function byElement(changes) {
  const groups = new Map();
  for (const change of changes) {
    const element = change.type === "childList" ? change.target : change.target.parentNode;
    if (!element || isFont(element)) continue;
    if (!groups.has(element)) groups.set(element, []);
    groups.get(element).push(change);
  }
  return groups;
}

function acceptTranslation(element, changes) {
  const texts = originals.get(element) ?? new Map();
  originals.set(element, texts);
  let replacesOnlyText = true;
  for (const { addedNodes, removedNodes, nextSibling } of changes.reverse()) {
    const next = nextSibling?.parentNode === element ? nextSibling : null;
    for (const node of [...addedNodes].filter((node) => !isFont(node))) node.remove();
    for (const node of [...removedNodes].filter((node) => !isFont(node))) {
      element.insertBefore(node, next);
      if (node instanceof Element) replacesOnlyText = false;
      if (isText(node) && !texts.has(node)) texts.set(node, node.data);
    }
  }
  for (const node of texts.keys()) node.data = "";

  // A translation takes a while to arrive, so it may be of a figure that has changed since.
  const translated = fontsIn(element).map((font) => font.textContent);
  const keepsFigures = digitsOf(translated) === digitsOf([...texts.values()]);
  if (!replacesOnlyText || !keepsFigures) {
    showOriginal(element, []);
    element.translate = false;
  }
}

function showOriginal(element, changes) {
  const texts = originals.get(element);
  originals.delete(element);
  for (const font of fontsIn(element)) font.remove();
  for (const change of changes) {
    // Leptos has written a newer text to this node.
    if (change.type === "characterData") texts.delete(change.target);
    // The translator is taking its work back, and may bring copies of the texts.
    if ([...change.removedNodes].some(isFont)) {
      for (const node of change.addedNodes) if (isText(node) && !texts.has(node)) node.remove();
    }
  }
  for (const [node, text] of texts) node.data = text;
}

/** Puts the whole page back as the server sent it. */
function undoTranslation() {
  for (const { parentNode } of document.querySelectorAll("font")) {
    if (originals.has(parentNode)) showOriginal(parentNode, []);
  }
}
