// One seat's chance of winning at its decisions, and the moves that cost it most.

import { byId, make } from "./common.js";

const LEFT = 40, RIGHT = 352, TOP = 8, BOTTOM = 100, WIDTH = 360;

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const points = (share) => Math.round(100 * share);
const advice = ({ move, played, better, gain }) => `Move ${move}: ${played}. Better by ${points(gain)} points: ${better}.`;

export function drawCurve(outlook, moves, shown, jump) {
  const svg = byId("curve");
  const chances = Object.entries(outlook?.chances ?? {}).map(([number, chance]) => [Number(number), chance]);
  const costly = outlook?.costly_moves ?? [];
  const x = (number) => LEFT + ((RIGHT - LEFT) * number) / Math.max(moves, 1);
  const y = (chance) => BOTTOM - (BOTTOM - TOP) * chance;
  const known = (upTo) => chances.findLast(([number]) => number <= upTo);
  const grid = [0, 0.5, 1].flatMap((level) => [
    shape("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: y(level), y2: y(level) }),
    shape("text", { x: LEFT - 6, y: y(level) + 4, "text-anchor": "end" }, `${points(level)}%`),
  ]);
  const mark = (one) => {
    const at = { cx: x(one.move - 1), cy: y(known(one.move - 1)?.[1] ?? 0.5) };
    return shape("circle", { class: "costly", r: 6, "data-move": one.move - 1, ...at }, shape("title", {}, advice(one)));
  };
  svg.replaceChildren(
    ...grid,
    shape("line", { class: "now", x1: x(shown), x2: x(shown), y1: TOP, y2: BOTTOM }),
    shape("polyline", { points: chances.map(([number, chance]) => `${x(number)},${y(chance)}`).join(" ") }),
    ...costly.map(mark),
  );
  svg.onclick = ({ clientX, target }) => {
    const { left, width } = svg.getBoundingClientRect();
    jump(Number(target.dataset.move ?? Math.round((moves * ((WIDTH * (clientX - left)) / width - LEFT)) / (RIGHT - LEFT))));
  };
  const latest = known(shown);
  if (latest) svg.append(shape("circle", { cx: x(latest[0]), cy: y(latest[1]), r: 3 }));
  byId("chance").textContent = latest
    ? `Chance of winning at move ${latest[0] + 1}: ${points(latest[1])}%, in ${outlook.playouts} playouts by ${outlook.player}.`
    : "";
  const item = (one) => make("li", {}, make("button", { className: "link", onclick: () => jump(one.move - 1) }, advice(one)));
  byId("costly").replaceChildren(...costly.map(item));
}
