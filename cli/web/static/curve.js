// A network's expected payoff at each of one seat's decisions.

const LEFT = 28, RIGHT = 352, MIDDLE = 56, HEIGHT = 46;

function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

const signed = (value, digits) => `${value > 0 ? "+" : ""}${value.toFixed(digits)}`;

export function drawCurve(svg, analyses, moves, shown) {
  const points = Object.entries(analyses).map(([number, { outcome }]) => [Number(number), outcome]);
  const reach = Math.max(1, ...points.map(([, outcome]) => Math.round(Math.abs(outcome))));
  const x = (number) => LEFT + ((RIGHT - LEFT) * number) / Math.max(moves, 1);
  const y = (outcome) => MIDDLE - (HEIGHT * Math.max(-1.15, Math.min(1.15, outcome / reach)));
  const grid = [-reach, 0, reach].flatMap((level) => [
    shape("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: y(level), y2: y(level) }),
    shape("text", { x: LEFT - 6, y: y(level) + 4, "text-anchor": "end" }, signed(level, 0)),
  ]);
  const latest = points.findLast(([number]) => number <= shown);
  svg.replaceChildren(
    ...grid,
    shape("line", { class: "now", x1: x(shown), x2: x(shown), y1: y(reach), y2: y(-reach) }),
    shape("polyline", { points: points.map(([number, outcome]) => `${x(number)},${y(outcome)}`).join(" ") }),
  );
  if (latest) {
    svg.append(
      shape("circle", { cx: x(latest[0]), cy: y(latest[1]), r: 4 }),
      shape("text", { x: LEFT, y: 118 }, `Expected payoff: ${signed(latest[1], 2)}`),
    );
  }
}
