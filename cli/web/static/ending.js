// A finished game's score sheet, and the verdict on a lost one.

import { byId, make } from "./common.js";

const STAGES = ["Trying other moves at each decision", "Measuring the costliest moves", "Telling bad luck from the others' play"];

export function drawSheet(sheet) {
  byId("sheet").hidden = !sheet;
  if (!sheet) return;
  const won = (seat) => (sheet.results[seat] === "Won" ? "won" : "");
  const row = ([label, ...cells], className = "") =>
    make("tr", { className }, make("th", { scope: "row" }, label), ...cells.map((cell, seat) => make("td", { className: won(seat) }, cell)));
  const head = make("tr", {}, make("th", {}, "Score sheet"), ...sheet.seats.map((name, seat) => make("th", { scope: "col", className: won(seat) }, name)));
  const rows = [...sheet.rows.map((one) => row(one)), ...(sheet.total ? [row(sheet.total, "total")] : []), row(["Result", ...sheet.results], "result")];
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows));
  byId("sheet").replaceChildren(table, make("p", {}, sheet.ending), make("p", { className: "tie" }, sheet.tie));
}

// `verdict` is what has been found so far, if anything.
export function drawVerdict(isLost, verdict, jump) {
  const box = byId("verdict"), { stage = 0, done = false, findings = [], headline, basis = "" } = verdict ?? {};
  if (box.drawn === verdict && box.hidden === !isLost) return;
  Object.assign(box, { drawn: verdict, hidden: !isLost });
  const progress = [make("progress", { max: STAGES.length + 1, value: stage + 1 }), make("p", {}, STAGES[stage] ?? "")];
  const finding = ({ move, kind, text }) => make("li", { className: kind }, make("button", { className: "link", onclick: () => jump(move - 1) }, text));
  const head = done ? [make("h2", {}, headline)] : [make("h2", {}, "Working out why…"), ...progress];
  box.replaceChildren(...head, make("ul", {}, ...findings.map(finding)), make("p", { className: "quiet" }, basis));
}
