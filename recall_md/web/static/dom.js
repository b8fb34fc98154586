// Building the page. Strings only ever become text nodes, so stored text cannot become markup.

/** An element, from "tag.class", optional attributes, and children. */
export function h(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key === "style") Object.assign(node.style, value);
    else if (value !== false && value != null) node.setAttribute(key, value);
  }
  return fill(node, rest);
}

/** Replace what is in `node`. Children that are false or empty are left out. */
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** Text with its `code` set apart. */
export const inline = (text) =>
  text.split(/`([^`\n]+)`/).map((part, n) => (n % 2 ? h("code", part) : part));

/** Longer text, with its fenced blocks and bold words as well. */
export function prose(text) {
  const bold = (part) => typeof part !== "string" ? part
    : part.split(/\*\*(\w[^*\n]*)\*\*/).map((piece, n) => (n % 2 ? h("b", piece) : piece));
  const blocks = text.split(/^```[\w+-]*[ \r]*$/m).map((block) => block.replace(/^\n+/, "").trimEnd());
  return h("div.prose", blocks.map((block, n) =>
    block && (n % 2 ? h("pre", block) : h("p", inline(block).map(bold)))));
}

export const tag = (text, tone = "") => h(`span.tag.${tone}`, text);
export const heading = (title, lead, ...tools) =>
  h("header", h("div", h("h1", title), h("p", lead)), tools);
export const failure = (error) => h("p.error", { role: "alert" }, inline(error.message));
export const empty = (title, advice, command) =>
  h("div.empty", h("h2", title), h("p", inline(advice)), command && h("pre", command));

/** A menu of [value, label] pairs. */
export const select = (name, label, options, chosen = "") =>
  h("select", { name, "aria-label": label },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));

let fading;
export function toast(text, tone = "") {
  const box = fill(document.getElementById("toast"), h(`p.${tone}`, inline(text)));
  clearTimeout(fading);
  fading = setTimeout(() => fill(box), tone ? 12000 : 5000);
}

export const count = (n, noun, plural = `${noun}s`) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format;
export const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
export const clock = (time) => new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" });
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
