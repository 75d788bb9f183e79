// The picture of a position: its moves to click, its notes, and its zoom.

import { byId, make, percent } from "./common.js";

const NOTE_GAP = 14;
const [board, note, pane] = [byId("board"), byId("note"), byId("window")];
let notes = [];

export async function drawBoard(picture, frameNotes) {
  const earlier = board.src;
  board.src = URL.createObjectURL(await picture.blob());
  await board.decode();
  URL.revokeObjectURL(earlier);
  notes = frameNotes;
  note.hidden = true;
  byId("notes").replaceChildren(...[...new Set(notes.map(([text]) => text))].map((text) => make("li", {}, text)));
}

// `targets` has the words, the box and the click of each.
export function drawTargets(targets, disabled) {
  const { naturalWidth, naturalHeight } = board;
  const button = ({ title, box: [x, y, width, height], onclick }) => {
    const target = make("button", { title, ariaLabel: title, tabIndex: -1, onclick, disabled });
    const [left, top] = [percent(x / naturalWidth), percent(y / naturalHeight)];
    Object.assign(target.style, { left, top, width: percent(width / naturalWidth), height: percent(height / naturalHeight) });
    return target;
  };
  byId("targets").replaceChildren(...targets.map(button));
}

// A zoomed board scrolls to the smallest target, which is the one nearest to what is being moved.
export function followTargets() {
  const target = byId("targets").lastElementChild;
  if (target) pane.scrollTo(target.offsetLeft - pane.clientWidth / 2, target.offsetTop - pane.clientHeight / 2);
}

function explain({ clientX, clientY }) {
  const { left, top, width } = board.getBoundingClientRect();
  const [x, y] = [clientX - left, clientY - top].map((offset) => (offset * board.naturalWidth) / width);
  const under = notes.filter(([, [l, t, w, h]]) => x >= l && x <= l + w && y >= t && y <= t + h);
  const [smallest] = under.sort(([, a], [, b]) => a[2] * a[3] - b[2] * b[3]);
  Object.assign(note, { textContent: smallest?.[0] ?? "", hidden: !smallest });
  const fitsBelow = clientY + NOTE_GAP + note.offsetHeight < innerHeight;
  note.style.left = `${Math.max(0, Math.min(clientX + NOTE_GAP, innerWidth - note.offsetWidth - NOTE_GAP))}px`;
  note.style.top = `${fitsBelow ? clientY + NOTE_GAP : Math.max(0, clientY - NOTE_GAP - note.offsetHeight)}px`;
}

function zoom(zoomed) {
  pane.classList.toggle("zoomed", zoomed);
  byId("zoom").textContent = zoomed ? "Whole board" : "Zoom in";
}

pane.onpointermove = pane.onclick = explain;
pane.onpointerleave = pane.onscroll = document.onscroll = () => (note.hidden = true);
byId("zoom").onclick = () => zoom(!pane.classList.contains("zoomed"));
zoom(matchMedia("(max-width: 700px)").matches);
