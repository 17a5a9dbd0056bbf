// Finds what a stylesheet or a script uses that the oldest supported browsers lack, by MDN's compatibility data.

import { createRequire } from "node:module";
import type { BrowserName, CompatData, Identifier } from "@mdn/browser-compat-data";
import { parse as parseScript, type Token, tokTypes } from "acorn";
import { type CssNode, parse as parseCss, walk, type WalkContext } from "css-tree";

/** As in docs/browser.md. */
const OLDEST: [BrowserName, string][] = [["chrome", "108"], ["firefox", "121"], ["safari", "15.6"], ["safari_ios", "15.6"]];

const data = createRequire(import.meta.url)("@mdn/browser-compat-data") as CompatData;

function isSupported(feature: Identifier): boolean {
  return OLDEST.every(([browser, oldest]) =>
    // A prefix counts, since the build adds those.
    [feature.__compat?.support[browser] ?? []].flat().some(({ version_added, version_removed, flags }) => {
      const isPresent = (version?: string | false) =>
        Boolean(version) && String(version).replace("≤", "").localeCompare(oldest, "en", { numeric: true }) <= 0;
      return isPresent(version_added) && !isPresent(version_removed) && !flags;
    }),
  );
}

function children(feature: Identifier): [string, Identifier][] {
  return Object.entries(feature).filter(([name]) => name !== "__compat") as [string, Identifier][];
}

/** The names, in `groups` or one level below, that stand only for features which one of the browsers lacks. */
function unsupportedNames(...groups: Identifier[]): Set<string> {
  const features = groups.flatMap(children).flatMap((entry) => [entry, ...children(entry[1])]);
  const plain = (name: string) => name.replace(/_static$/, "");
  const names = new Set(features.map(([name]) => plain(name)));
  for (const [name, feature] of features) if (isSupported(feature)) names.delete(plain(name));
  return names;
}

const UNSUPPORTED_APIS = unsupportedNames(data.api, data.javascript.builtins);

/**
 * The web APIs and built-ins that `source` names and a browser lacks. A script does not say what type an object has,
 * so a name passes if any interface has long had a member of that name. Syntax newer than 2021's throws.
 */
export function tooNewInScript(source: string): string[] {
  const tokens: Token[] = [];
  parseScript(source, { ecmaVersion: 2021, sourceType: "module", onToken: tokens });
  const found = tokens.flatMap((token, index) => {
    const text = source.slice(token.start, token.end);
    if (token.type === tokTypes.regexp) return /\(\?<[=!]/.test(text) ? ["lookbehind"] : [];
    const isMember = [tokTypes.dot, tokTypes.questionDot].includes(tokens[index - 1]?.type);
    const isGlobal = Object.hasOwn(data.api, text) || Object.hasOwn(data.javascript.builtins, text);
    return (isMember || isGlobal) && UNSUPPORTED_APIS.has(text) ? [text] : [];
  });
  return [...new Set(found)];
}

/** The properties, values, selectors and rules in `source` that a browser lacks. */
export function tooNewInCss(source: string): string[] {
  const found = new Set<string>();
  walk(parseCss(source, { parseCustomProperty: true }), function (this: WalkContext, node: CssNode) {
    const [name, feature] = cssFeature(node, this) ?? [];
    // A prefixed name is meant for one engine alone.
    if (name && feature && !/-(webkit|moz)-/.test(name) && !isSupported(feature)) found.add(name);
  });
  return [...found];
}

/** What a piece of CSS is called in a report, and its entry in the data if it has one. */
function cssFeature(node: CssNode, within: WalkContext): [string, Identifier | undefined] | undefined {
  const { properties, selectors, types, "at-rules": atRules } = data.css;
  const property = within.declaration?.property ?? "";
  switch (node.type) {
    case "Declaration":
      return [node.property, properties[node.property]];
    case "Identifier":
      // The build turns `(width < 30rem)` into `not (…)`, which came to Safari together with `or`.
      if (!property && within.atrule?.name === "media" && ["not", "or"].includes(node.name)) {
        return ["@media with `<`, `>`, `not` or `or`", atRules.media.or_syntax];
      }
      // A property that is missing altogether is reported once, without its values.
      if (!properties[property] || !isSupported(properties[property])) return;
      return [`${property}: ${node.name}`, properties[property][node.name]];
    case "Operator":
      return property === "content" && node.value === "/" ? ["content: … / …", properties.content.alt_text] : undefined;
    case "Function":
      return [`${node.name}()`, types[node.name] ?? types.color[node.name] ?? types.image[node.name]];
    case "Dimension":
      return [node.unit, node.unit.startsWith("cq") ? types.length.container_query_length_units : types.length[node.unit]];
    case "PseudoClassSelector":
    case "PseudoElementSelector":
      return [`:${node.name}`, selectors[node.name]];
    case "NestingSelector":
      return ["&", selectors.nesting];
    case "Atrule":
      return [`@${node.name}`, atRules[node.name]];
    case "Feature":
      return [`@media (${node.name})`, atRules.media[node.name]];
    case "FeatureRange":
      return ["@media with a range", atRules.media.range_syntax];
  }
}
