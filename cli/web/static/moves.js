// The list of legal moves. It keeps its place on the screen, and keeps the keyboard's focus while agents move.

import { byId, make, percent } from "./common.js";
import { highlight } from "./pointing.js";

const SHORT_WORDS = 15, FEW_MOVES = 4;
const list = byId("moves");
let listed = "", focused; // the names last listed; and the name and the place of the move that had the focus

const buttons = () => [...list.querySelectorAll("button")];
const hintAtMore = () => list.classList.toggle("more", list.scrollTop + list.clientHeight < list.scrollHeight - 4);

// A button says what it does, so one tap plays it. On the board, a first tap is needed to read that.
function row({ name, key, words, chance }, played, play) {
  const label = make("span", {}, words, name === played ? make("em", {}, " (played)") : "");
  const share = chance === null ? "" : make("small", {}, percent(chance, 0));
  const button = make("button", { onclick: ({ detail }) => play?.([name], detail > 0) }, make("kbd", {}, key), label, share);
  button.onpointerenter = button.onfocus = () => highlight(button.matches(":hover, :focus-visible") ? name : "");
  button.onpointerleave = button.onblur = () => highlight();
  button.dataset.actions = name;
  button.style.setProperty("--chance", percent(chance ?? 0));
  return make("li", {}, button);
}

// Without `play`, the moves are only shown.
export function drawMoves(moves, played, play) {
  const [active, scrolled] = [document.activeElement, list.scrollTop];
  const hadFocus = list.contains(active), isTyping = active.matches(":focus-visible");
  if (hadFocus && active !== list) focused = [active.dataset.actions, buttons().indexOf(active)];
  list.replaceChildren(...moves.map((move) => row(move, played, play)));
  list.classList.toggle("short", moves.length > FEW_MOVES && moves.every(({ words }) => words.length <= SHORT_WORDS));
  list.classList.toggle("past", !play);
  const names = moves.map(({ name }) => name).join();
  [list.scrollTop, listed] = [names === listed ? scrolled : 0, names];
  hintAtMore();
  if (hadFocus) {
    const [name, place] = focused ?? ["", 0];
    const next = buttons().find((one) => one.dataset.actions === name) ?? buttons()[Math.min(place, moves.length - 1)];
    (next ?? list).focus({ preventScroll: !isTyping });
  }
}

// A disabled button would lose the focus.
export function allowMoves(allowed) {
  for (const button of buttons()) button.ariaDisabled = String(!allowed);
}

export function suggest(name) {
  const button = buttons().find((one) => one.dataset.actions === name);
  button?.classList.add("suggested");
  button?.scrollIntoView({ block: "nearest" });
  highlight(name);
}

list.onscroll = hintAtMore;
list.onkeydown = (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (step || (event.repeat && event.key === "Enter")) event.preventDefault(); // a held key would play move after move
  if (step) buttons()[buttons().indexOf(event.target) + step]?.focus();
};
