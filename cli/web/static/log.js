// The moves so far and what came of them.

import { byId, make } from "./common.js";

const sentences = (events = []) => events.map((text) => make("li", {}, text));

// A person is told no move that has not yet been played out for them.
export function drawLog(state, shown, revealed, jump) {
  const log = byId("log");
  for (let number = log.children.length; number < revealed; number++) {
    const move = make("button", { className: "link", onclick: () => jump(number) }, state.log[number]);
    log.append(make("li", {}, move, make("div", { className: "events" })));
  }
  [...log.children].forEach(({ lastChild }, number) => (lastChild.textContent ||= state.events[number]?.join(" ") ?? ""));
  log.querySelector("[aria-current]")?.removeAttribute("aria-current");
  log.children[shown]?.setAttribute("aria-current", "step");
  log.scrollTop = log.children[shown] ? log.children[shown].offsetTop - log.clientHeight / 2 : log.scrollHeight;
}

// The moves from `since` up to the position shown, and within the next as far as its `stop`.
export function drawLatest(state, since, shown, stop) {
  const entry = (number, events) => [make("li", { className: "quiet" }, state.log[number]), ...sentences(events)];
  const whole = Array.from({ length: shown - since }, (_, later) => entry(since + later, state.events[since + later]));
  const part = stop ? entry(shown, state.events[shown].slice(0, state.events[shown].indexOf(stop))) : [];
  byId("latest").replaceChildren(...whole.flat(), ...part);
  byId("latest").scrollTop = byId("latest").scrollHeight;
}

export function drawRounds(state, revealed) {
  const rounds = state.rounds.filter(([number]) => number <= revealed);
  if (byId("rounds").length !== rounds.length + 1) {
    const option = ([value, text]) => make("option", { value }, text.replace(/\.$/, ""));
    byId("rounds").replaceChildren(...[["", "Jump to"], ...rounds].map(option));
  }
  byId("rounds").hidden = !rounds.length;
}
