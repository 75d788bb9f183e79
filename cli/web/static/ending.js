// A finished game's score sheet, and the verdict on a lost one.

import { byId, make } from "./common.js";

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

// `verdict` is undefined while it is being worked out.
export function drawVerdict(isLost, verdict, jump) {
  const box = byId("verdict");
  if (box.drawn === (verdict ?? isLost) && box.hidden === !isLost) return;
  Object.assign(box, { drawn: verdict ?? isLost, hidden: !isLost, ariaBusy: String(!verdict) });
  if (!verdict) {
    const how = "The game is being played again from each decision. A long one takes a minute or two.";
    return box.replaceChildren(make("h2", {}, "Working out why…"), make("progress"), make("p", { className: "quiet" }, how));
  }
  const finding = ({ move, kind, text }) => make("li", { className: kind }, make("button", { className: "link", onclick: () => jump(move - 1) }, text));
  box.replaceChildren(make("h2", {}, verdict.headline), make("ul", {}, ...verdict.findings.map(finding)), make("p", { className: "quiet" }, verdict.basis));
}
