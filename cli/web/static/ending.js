// A finished game's score sheet, and the verdict on a lost one.

import { byId, make } from "./common.js";

const MOST_COLUMNS = 4;
const STAGES = ["Trying other moves at each decision", "Measuring the costliest moves", "Telling bad luck from the others' play"];

export function drawSheet(sheet) {
  byId("sheet").hidden = !sheet;
  if (!sheet) return;
  const lines = [["Score sheet", ...sheet.seats], ...sheet.rows, ...(sheet.total ? [sheet.total] : []), ["Result", ...sheet.results]];
  const isTurned = sheet.seats.length > MOST_COLUMNS && sheet.seats.length >= lines.length; // a row for each seat
  const cell = (text, line, place) => {
    const kind = line === lines.length - 1 ? "result" : lines[line] === sheet.total ? "total" : "";
    return make(line && place ? "td" : "th", { className: `${kind} ${sheet.results[place - 1] === "Won" ? "won" : ""}` }, text);
  };
  const cells = lines.map((texts, line) => texts.map((text, place) => cell(text, line, place)));
  const rows = isTurned ? cells[0].map((_, place) => cells.map((line) => line[place])) : cells;
  const table = make("table", { className: isTurned ? "turned" : "" }, ...rows.map((row) => make("tr", {}, ...row)));
  table.style.setProperty("--columns", rows[0].length - 1);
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
