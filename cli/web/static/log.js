// The moves that have been shown and what came of them, and the rounds to jump to.

import { byId, make } from "./common.js";

const [list, rounds] = [byId("log"), byId("rounds")];

function sentence({ text, points, level }, names) {
  const item = make("li", { className: level ? "round" : "" }, text || names[points?.[0]] || "");
  if (points?.[1]) {
    const [seat, amount] = points;
    const chip = make("data", { value: amount, title: names[seat] }, `${amount > 0 ? "+" : "−"}${Math.abs(amount).toLocaleString("en")}`);
    chip.dataset.seat = seat;
    item.prepend(chip);
  }
  return item;
}

function entry(move, number, told, names, jump) {
  const mover = names.length > 1 ? [make("b", {}, `${names[move.seat]}:`), " "] : [];
  const head = make("button", { className: "link", tabIndex: -1, onclick: () => jump(number + 1) }, ...mover, move.words);
  const replies = move.replies.map((text) => make("blockquote", {}, text));
  const events = make("ul", {}, ...move.events.slice(0, told).map((event) => sentence(event, names)));
  return Object.assign(make("li", {}, make("i", {}, number + 1), make("div", {}, head, ...replies, events)), { move, told });
}

// `moves` are all that have been shown. Of the last, only `told` events may have been. `current` led to the board.
export function drawLog(moves, told, current, { names, person }, jump) {
  const toldOf = (number) => (number === moves.length - 1 ? told : Infinity);
  const isStale = (item, number) => item.move !== moves[number] || item.told !== toldOf(number);
  const before = [list.children.length, list.querySelector("[aria-current]")];
  while (list.lastChild && isStale(list.lastChild, list.children.length - 1)) list.lastChild.remove();
  for (let number = list.children.length; number < moves.length; number++) {
    list.append(entry(moves[number], number, toldOf(number), names, jump));
  }
  const now = list.children[current] ?? null;
  if (before[0] === moves.length && before[1] === now) return; // the reader may have scrolled
  before[1]?.removeAttribute("aria-current");
  now?.setAttribute("aria-current", "step");
  // The person's last move stays at the top while the replies pass beneath it.
  const mine = current === moves.length - 1 ? list.children[moves.findLastIndex(({ seat }) => seat === person)] : null;
  list.querySelector(".mine")?.classList.remove("mine");
  mine?.classList.add("mine");
  follow();
}

function follow() {
  const [now, mine] = [list.querySelector("[aria-current]"), list.querySelector(".mine")];
  if (mine) list.style.setProperty("--replies", `${now.offsetTop + now.offsetHeight - (mine.nextSibling?.offsetTop ?? 0)}px`);
  const end = now ? now.offsetTop + now.offsetHeight - list.clientHeight : 0;
  list.scrollTop = now && (!mine || mine === now) ? Math.min(end, now.offsetTop) : end;
}

new ResizeObserver(follow).observe(list);

// A chapter, such as a campaign's battle, heads a group of rounds.
export function drawRounds(opening, moves, shown) {
  const byMove = [opening, ...moves.map(({ events }) => events)];
  const starts = byMove.flatMap((events, value) => events.filter(({ level }) => level).map((event) => ({ ...event, value })));
  if (rounds.length !== starts.length + 1) {
    rounds.replaceChildren(make("option", { value: 0 }, "The start"));
    let group = rounds;
    for (const { text, level, value } of starts) {
      const words = text.replace(/\.$/, "");
      if (level === "chapter") rounds.append((group = make("optgroup", { label: words })));
      group.append(make("option", { value }, level === "chapter" ? "Its start" : words));
    }
  }
  if (Number(rounds.value) !== shown) rounds.selectedIndex = starts.findLastIndex(({ value }) => value <= shown) + 1;
  rounds.disabled = !starts.length;
}
