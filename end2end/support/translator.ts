import type { Page } from "@playwright/test";

/**
 * Rewrites the page as Chrome's translation does, now and whenever its text changes: each text node gives
 * way to two nested `<font>` elements. The "translation" is the same text in capitals.
 */
export function translate(page: Page): Promise<void> {
  return page.evaluate(() => {
    const translateAll = () => {
      const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      const nodes: Text[] = [];
      while (walker.nextNode()) nodes.push(walker.currentNode as Text);
      for (const node of nodes) {
        const parent = node.parentElement;
        if (!node.data.trim() || !parent?.translate || parent.closest("font, script, noscript")) continue;
        const outer = document.createElement("font");
        outer.appendChild(document.createElement("font")).textContent = node.data.toUpperCase();
        parent.insertBefore(outer, node);
        node.remove();
      }
    };
    translateAll();
    const watched = { childList: true, characterData: true, subtree: true };
    new MutationObserver(() => setTimeout(translateAll)).observe(document.body, watched);
  });
}
