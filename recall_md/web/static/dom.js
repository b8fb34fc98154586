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

export const tag = (text, tone = "") => h(`span.tag.${tone}`, text);
export const heading = (title, lead, ...tools) =>
  h("header", h("div", h("h1", title), h("p", lead)), tools);
export const failure = (error) => h("p.error", { role: "alert" }, inline(error.message));

/** Why a view is empty, and the one thing to do next: something to type, or a [label, address] to go to. */
export const empty = (title, advice, typed, [label, href] = []) =>
  h("div.empty", h("h2", title), h("p", inline(advice)), typed && h("pre", typed), href && h("a.next", { href }, `${label} →`));

/** One that does something. A `name` lets it keep the focus when the view is drawn again. */
export function button(label, action, { key, hint, primary, name } = {}) {
  const onclick = (event) => event.detail < 2 && action(); // the rest of a double click is no order
  const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault(); // nor is a held key
  const attributes = { type: "button", onclick, onkeydown, title: hint, "aria-keyshortcuts": key, "data-key": name ?? [label].flat()[0] };
  return h(primary ? "button.primary" : "button", attributes, label, key && h("kbd", { "aria-hidden": true }, key));
}

export function dialog(title, content) {
  document.querySelector("dialog")?.remove();
  const close = h("button.close", { type: "button", "aria-label": "Close", onclick: () => box.close() }, "×");
  const box = h("dialog.card.padded", { "aria-label": title, onclose: () => box.remove() }, h("h2", title), content, close);
  document.body.append(box);
  box.showModal();
  return box;
}

/** Whether a key is meant for the page, and is not being typed into something. */
export const isACommand = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")
    || event.target.matches("input:not([type=checkbox]), select, textarea"));

/** A menu of [value, label] pairs. */
export const select = (name, label, options, chosen = "") =>
  h("select", { name, "aria-label": label },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));

export function clip(text, length) {
  const characters = [...text.replace(/\s+/g, " ")];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}

export const count = (n, noun, plural = `${noun}s`) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format;
export const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
export const clock = (time) => new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" });
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
