// Every name reaches the page as a text node, never as markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// An object that the browser keeps under `key`. `set` changes only the properties given.
export function stored(storage, key) {
  const get = () => JSON.parse(storage.getItem(key)) ?? {};
  return { get, set: (changes) => storage.setItem(key, JSON.stringify({ ...get(), ...changes })) };
}

async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body && post).catch(() => {
    throw new Error("The server does not answer. Is clockwork serve still running?");
  });
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({}));
    throw Object.assign(new Error(error ?? `The server failed: ${response.status}.`), { refused: Boolean(error) });
  }
  return response;
}

// A seed has up to 64 bits, which a number would round, so a large one stays as its digits.
const keepSeeds = (key, value, context) => (key === "seed" && value > Number.MAX_SAFE_INTEGER && context?.source) || value;

export const api = async (path, body) => JSON.parse(await (await request(path, body)).text(), keepSeeds);

export async function openTable(path, wish) {
  if (byId("busy").textContent) return; // a double click
  byId("busy").textContent = "Setting the table. The first time, a game takes a while to compile.";
  try {
    location.assign(`table.html#${(await api(path, wish)).id}`);
  } finally {
    byId("busy").textContent = "";
  }
}

export function showError(message) {
  Object.assign(byId("error"), { textContent: message, hidden: !message, onclick: () => showError("") });
}

// Wraps an event handler, so that its failure is shown on the page.
export function reporting(handler) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    showError("");
    try {
      await handler(event);
    } catch (error) {
      showError(error.message);
    }
  };
}
