// Stored text as elements, from the tree that the server has parsed; and marking words in it.

import { h } from "./dom.js";

const TAGS = new Set("p em strong code ul ol li blockquote hr table thead tbody tr th td".split(" "));
const FOLLOWED = /^(https?:\/\/|mailto:)/i;

export const markdown = (tree) => h("div.prose", tree.map(element));

function element(node) {
  if (typeof node === "string") return node;
  const [tag, { href, start, language }, ...children] = node;
  const inside = children.map(element);
  if (tag === "pre") return sample(children.join(""), language);
  if (tag === "table") return h("div.scrolls", { tabindex: 0 }, h("table", inside));
  if (/^h\d$/.test(tag)) return h("p.heading", inside); // the page has an outline of its own
  if (tag === "a" && FOLLOWED.test(href)) {
    return h("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, inside);
  }
  return h(TAGS.has(tag) ? tag : "span", { start }, inside);
}

export const sample = (text, language) =>
  h("div.sample", h("div.tools", language && h("span", language), copyButton(text, "Copy the code")), h("pre", text));

export function copyButton(text, label) {
  async function copy({ currentTarget: node }) {
    node.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Not allowed");
    setTimeout(() => (node.textContent = "Copy"), 2000);
  }
  return h("button.copy", { type: "button", "aria-label": label, onclick: copy }, "Copy");
}

/** What a search has looked for: the stems in `words`, or as the `mode` says. */
export function wanted({ words = "", mode = "" }) {
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const word = (stem) => /^[a-z0-9]{1,3}$/.test(stem)
    ? `(?<![\\p{L}\\p{N}])${stem}(?:s|e[sd]?|\\p{L}?ing)?(?!\\p{L})` : `${literal(stem)}\\p{Script=Latin}*`;
  if (!words.trim()) return null;
  try {
    if (mode === "regex") return new RegExp(words, "gm");
    return mode ? new RegExp(literal(words), "g") : new RegExp(words.split(" ").map(word).join("|"), "giu");
  } catch {
    return null; // ripgrep's syntax is not quite JavaScript's
  }
}

/** Wrap each match in the stored text below `root`. */
export function mark(root, pattern) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (pattern && walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((node) => !node.parentElement.closest(".meta, .tools, .tag, .who"))) {
    const matches = [...text.data.matchAll(pattern)].filter((match) => match[0]);
    for (const match of matches.reverse()) {
      const found = text.splitText(match.index);
      found.splitText(match[0].length);
      found.replaceWith(h("mark", match[0]));
    }
  }
  return root;
}
