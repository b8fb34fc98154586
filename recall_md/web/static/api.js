// Calls to the server, and the address bar, which holds the state of every view.

const token = document.querySelector("meta[name=recall-token]").content;

function query(parameters) {
  const text = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return text && `?${text}`;
}

async function call(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Run `recall serve` again, then reload.");
  });
  const reply = await response.json();
  if (!reply.success) throw new Error(reply.error);
  return reply;
}

export const get = (path, parameters = {}) => call(path + query(parameters));

export async function post(path, body) {
  const headers = { "Content-Type": "application/json", "X-Recall-Token": token };
  const reply = await call(path, { method: "POST", headers, body: JSON.stringify(body) });
  dispatchEvent(new Event("memorychange"));
  return reply;
}

export const link = (view, parameters = {}) => `#/${view}${query(parameters)}`;

/** Put a view's state in the address, so that Back and Reload return to it. */
export function remember(view, parameters) {
  const here = location.hash.split("?")[0] || link("search");
  if (here === link(view)) history.replaceState(null, "", link(view, parameters)); // else they have left
}
