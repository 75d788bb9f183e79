// The picture of a position: its parts on the screen, and the targets on them.

import { byId, make, shape } from "./common.js";
import { layOut } from "./layout.js";
import { watchPointer, closeNote } from "./pointing.js";

const LEGIBLE = 0.85; // a part that would have to shrink further is shown through a window, if it has a focus
const SLIDE_MILLISECONDS = 350;
const [board, stage] = [byId("board"), byId("stage")];
const phone = matchMedia("(max-width: 820px)"), stillness = matchMedia("(prefers-reduced-motion)");
const zoomed = new Map(); // the viewer's own choices, by the part's name
let parts = [], scale, redraw;

function pane() {
  const zoom = make("button", { className: "zoom" });
  const element = make("section", { className: "part" }, make("div", { className: "window" }), zoom);
  zoom.onclick = () => {
    zoomed.set(element.drawn.name, !element.classList.contains("zoomed"));
    place();
  };
  return element;
}

function animate(svg) {
  for (const group of stillness.matches ? [] : svg.querySelectorAll(".arriving")) {
    const [dx, dy] = [Number(group.dataset.dx), Number(group.dataset.dy)];
    const frames = dx || dy ? { transform: [`translate(${dx}px, ${dy}px)`, "none"] } : { opacity: [0, 1] };
    group.animate(frames, { duration: SLIDE_MILLISECONDS, easing: "ease-out" });
  }
}

// A run of several moves aims at a place, of which there are many, so it gets a dot and no outline.
function mark(target) {
  const [x, y, width, height] = target.box, isRun = target.actions.length > 1;
  const outline = shape("rect", { x, y, width, height, rx: isRun ? Math.min(width, height) / 2 : 5 });
  const dot = isRun ? [shape("circle", { cx: x + width / 2, cy: y + height / 2, r: 3 })] : [];
  const facts = { "data-actions": target.actions.join(" "), "aria-label": target.words };
  return (target.element = shape("g", { class: isRun ? "target run" : "target", ...facts }, outline, ...dot));
}

function fill(element, part, play) {
  const viewport = element.firstChild;
  if (element.drawn?.svg !== part.svg) {
    const svg = new DOMParser().parseFromString(part.svg, "image/svg+xml").documentElement;
    viewport.replaceChildren(svg);
    svg.append(shape("g", { class: "targets" }));
    animate(svg);
  }
  const targets = play ? part.targets : [];
  Object.assign(element, { drawn: part, ariaLabel: part.name });
  viewport.firstChild.lastChild.replaceChildren(...targets.map(mark));
  watchPointer(viewport.firstChild, targets, part.notes, play);
}

function room() {
  const covered = phone.matches ? byId("dock").getBoundingClientRect().top : stage.getBoundingClientRect().bottom;
  return { width: board.parentElement.clientWidth, height: covered - (board.getBoundingClientRect().top + scrollY + stage.scrollTop) };
}

function place() {
  if (!parts.length) return;
  const space = room();
  const isCramped = (part) => space.width / part.width < LEGIBLE;
  const windowOf = (part) => {
    if (!isCramped(part) || !(zoomed.get(part.name) ?? part.focus)) return null;
    return part.focus ?? [0, 0, space.width, Math.min(part.height, space.height)];
  };
  const sizes = parts.map((part) => {
    const box = windowOf(part), [width, height] = box ? [Math.max(box[2], space.width), box[3]] : [part.width, part.height];
    return { width, height, isExtra: part.role === "extra" && !part.needed };
  });
  const layout = layOut(sizes, space, phone.matches, scale);
  const pixels = (element, sizes) => Object.entries(sizes).forEach(([side, size]) => (element.style[side] = `${size}px`));
  scale = layout.scale;
  pixels(board, { width: layout.width, height: layout.height });
  layout.places.forEach(({ x, y, width, height, scale }, index) => {
    const element = board.children[index], [viewport, zoom] = element.children, part = parts[index], box = windowOf(part);
    pixels(element, { left: x, top: y, width, height });
    pixels(viewport.firstChild, { width: part.width * scale, height: part.height * scale });
    element.classList.toggle("zoomed", Boolean(box));
    Object.assign(zoom, { hidden: !isCramped(part), textContent: box ? "Whole" : "Closer" });
    if (box && part.focus) viewport.scrollTo((box[0] + box[2] / 2) * scale - width / 2, box[1] * scale);
  });
}

// Without `play`, which takes a target's actions, the picture can only be read.
export function drawBoard(newParts, play) {
  redraw = () => drawBoard(newParts, play);
  const neededIn = (some) => String(some.filter((part) => part.needed).map((part) => part.name));
  if (play && phone.matches && neededIn(newParts) !== neededIn(parts)) scrollTo(0, 0);
  parts = phone.matches ? newParts.toSorted((a, b) => b.needed - a.needed) : newParts;
  closeNote();
  while (board.children.length > parts.length) board.lastChild.remove();
  while (board.children.length < parts.length) board.append(pane());
  parts.forEach((part, index) => fill(board.children[index], part, play));
  place();
  const notes = new Set(parts.flatMap((part) => part.notes.map(([text]) => text)));
  byId("notes").replaceChildren(...[...notes].map((text) => make("li", {}, text)));
}

// A phone's height changes whenever its address bar slides away, which is no reason to move the board.
let width = innerWidth;
addEventListener("resize", () => {
  if (phone.matches && width === innerWidth) return;
  [width, scale] = [innerWidth, undefined];
  redraw?.();
});
