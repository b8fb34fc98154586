// Calls to the server, and the address bar, which holds the state of every view.

const token = document.querySelector("meta[name=recall-token]").content;

/** A list repeats its parameter, and what is empty is left out. */
function query(parameters) {
  const found = new URLSearchParams();
  for (const [name, values] of Object.entries(parameters)) {
    for (const value of [values].flat()) if (value) found.append(name, value);
  }
  return found.size ? `?${found}` : "";
}

async function call(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Start it again, then reload this page.");
  });
  const reply = await response.json();
  if (reply.success) return reply;
  const wasRestarted = response.status === 403 && options;
  const cause = wasRestarted ? "The server was restarted, so nothing was done. Reload this page." : reply.error;
  throw Object.assign(new Error(cause), { status: response.status });
}

export const get = (path, parameters = {}) => call(path + query(parameters));

export function post(path, body) {
  const headers = { "Content-Type": "application/json", "X-Recall-Token": token };
  return call(path, { method: "POST", headers, body: JSON.stringify(body) });
}

export const show = (id, parameters) => get(`/show/${encodeURIComponent(id)}`, parameters);

export const link = (view, parameters = {}) => `#/${view}${query(parameters)}`;

/** Put a view's state in the address, so that Back and Reload return to it. */
export function remember(view, parameters) {
  const here = location.hash.split("?")[0] || link("search");
  if (here === link(view)) history.replaceState(history.state, "", link(view, parameters)); // else they have left
}

/** If the address names the entry `old`, have it name `id`. */
export function showInstead(old, id) {
  const [view, query] = location.hash.slice(2).split("?");
  const state = Object.fromEntries(new URLSearchParams(query));
  if (state.id === old) remember(view, { ...state, id });
}
