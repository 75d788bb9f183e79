// Reading and playing on the board. A mouse reads by hovering. A finger's first tap reads, and its second plays.

import { byId, make } from "./common.js";

const GAP = 18, EDGE = 6;
const note = byId("note");
let isMouse = true, read; // the target whose note a tap has opened

export function highlight(actions) {
  for (const one of document.querySelectorAll(".lit")) one.classList.remove("lit");
  for (const one of actions ? document.querySelectorAll(`[data-actions="${CSS.escape(actions)}"]`) : []) one.classList.add("lit");
}

export function closeNote() {
  [note.hidden, read] = [true, undefined];
  highlight();
}

// The smallest box around a point wins, and of equal ones, such as hexes that overlap, the nearest.
function under({ x, y }, things) {
  const area = ({ box: [, , width, height] }) => Math.round(width * height);
  const distance = ({ box: [left, top, width, height] }) => Math.hypot(left + width / 2 - x, top + height / 2 - y);
  const around = things.filter(({ box: [left, top, width, height] }) => x >= left && x <= left + width && y >= top && y <= top + height);
  const [first] = around.sort((a, b) => area(a) - area(b) || distance(a) - distance(b));
  return around.filter(({ box }) => String(box) === String(first.box));
}

// It never covers the point, where a second tap would land.
function show({ clientX, clientY }, content) {
  note.replaceChildren(...content);
  note.hidden = !content.length;
  const [above, below] = [clientY - GAP - note.offsetHeight, clientY + GAP];
  const goesBelow = isMouse ? below + note.offsetHeight < innerHeight || above < 0 : above < 0;
  const left = isMouse ? clientX + GAP : clientX - note.offsetWidth / 2;
  note.style.left = `${Math.max(EDGE, Math.min(left, byId("stage").getBoundingClientRect().right - note.offsetWidth))}px`;
  note.style.top = `${goesBelow ? below : above}px`;
}

// Shows the `notes` under the pointer, and plays a target that is clicked, or tapped twice.
export function watchPointer(svg, targets, notes, play) {
  const boxed = notes.filter(([, box]) => box.length).map(([text, box]) => ({ text, box }));
  const find = ({ clientX, clientY }) => {
    const point = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [under(point, targets), under(point, boxed).map(({ text }) => make("p", {}, text))];
  };
  svg.onpointermove = (event) => {
    if (event.pointerType !== "mouse" || read) return;
    const [found, texts] = find(event);
    isMouse = true;
    highlight(found[0]?.actions.join(" "));
    note.classList.remove("held");
    show(event, [...texts, ...found.map(({ words }) => make("p", { className: "does" }, words))]);
  };
  svg.onpointerleave = ({ pointerType }) => pointerType === "mouse" && !read && closeNote();
  svg.onclick = (event) => {
    const [found, texts] = find(event), [first] = found;
    if (found.length === 1 && (isMouse || first === read)) return play(first.actions);
    if (isMouse && !first) return closeNote();
    read = first;
    highlight(first?.actions.join(" "));
    note.classList.add("held");
    const buttons = found.map(({ actions, words }) => make("button", { onclick: () => play(actions) }, words));
    show(event, [...texts, ...buttons, ...(found.length === 1 ? [make("small", {}, "Tap again to play it.")] : [])]);
  };
}

document.addEventListener("pointerdown", ({ pointerType, target }) => {
  isMouse = pointerType === "mouse";
  if (!target.closest(".window, #note button")) closeNote();
}, true);
document.addEventListener("scroll", ({ target }) => (target === document || target.closest("#stage")) && closeNote(), true);
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeNote());
