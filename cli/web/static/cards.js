// What an option's value means, such as a faction.

import { make } from "./common.js";

// `holders` are the names of the seats that have it.
export function card([title, ...lines], holders = []) {
  const head = make("h3", {}, title, ...holders.map((name) => make("small", {}, name)));
  return make("article", { className: holders.length ? "option-card held" : "option-card" }, head, ...lines.map((line) => make("p", {}, line)));
}
