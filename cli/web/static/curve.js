// One seat's chance of winning at its decisions, and the moments that cost it most.

import { byId, percent, shape } from "./common.js";

const LEFT = 36, RIGHT = 352, TOP = 7, BOTTOM = 63, WIDTH = 360;

// Nothing is drawn beyond `revealed` moves, of the `span` that the curve has room for.
export function drawCurve(winChances, findings, { span, revealed, shown, isOver }, jump) {
  const svg = byId("curve");
  const chances = Object.entries(winChances?.chances ?? {}).map(([number, chance]) => [Number(number), chance]).filter(([number]) => number <= revealed);
  const x = (number) => LEFT + ((RIGHT - LEFT) * number) / Math.max(span, 1);
  const y = (chance) => BOTTOM - (BOTTOM - TOP) * chance;
  const known = (upTo) => chances.findLast(([number]) => number <= upTo);
  const grid = [0, 0.5, 1].flatMap((level) => [
    shape("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: y(level), y2: y(level) }),
    shape("text", { x: LEFT - 5, y: y(level) + 3.5, "text-anchor": "end" }, percent(level, 0)),
  ]);
  const mark = ({ move, kind, text }) => {
    const at = { cx: x(move - 1), cy: y(known(move - 1)?.[1] ?? 0.5) };
    return shape("circle", { class: `finding ${kind}`, r: 5, "data-move": move - 1, ...at }, shape("title", {}, text));
  };
  const points = chances.map(([number, chance]) => `${x(number)},${y(chance)}`).join(" ");
  const floor = chances.length ? `${x(chances.at(-1)[0])},${BOTTOM} ${x(chances[0][0])},${BOTTOM}` : "";
  svg.replaceChildren(
    shape("polygon", { points: `${points} ${floor}` }),
    ...grid,
    shape("line", { class: "now", x1: x(shown), x2: x(shown), y1: TOP, y2: BOTTOM }),
    shape("polyline", { points }),
    ...findings.map(mark),
  );
  svg.onclick = ({ clientX, target }) => {
    const { left, width } = svg.getBoundingClientRect();
    jump(Math.min(span, Number(target.dataset.move ?? Math.round((span * ((WIDTH * (clientX - left)) / width - LEFT)) / (RIGHT - LEFT)))));
  };
  const latest = known(shown);
  if (latest) svg.append(shape("circle", { cx: x(latest[0]), cy: y(latest[1]), r: 3 }));
  byId("chance").textContent = winChances?.refusal ?? (latest && !isOver ? `${percent(latest[1], 0)} to win at move ${latest[0] + 1}, if ${winChances.player} plays on.` : "");
  byId("chance").title = winChances?.refusal ?? (latest ? `From ${winChances.playouts} playouts.` : "");
}
