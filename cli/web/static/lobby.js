// Setting up a game, returning to one, and choosing a record.

import { card } from "./cards.js";
import { api, byId, make, openTable, reporting, showError, stored } from "./common.js";

const RECORDS_SHOWN = 100;
const YOU = "";
const kept = stored(localStorage, "lobby");
let game, cards = {};
let seating = {}; // the latest request for seats: what was asked, and its promise

// Each of `entries` is a value and its words.
function menu(entries, chosen, properties) {
  const option = ([value, words]) => make("option", { value, selected: value === chosen }, words);
  return make("select", properties, ...entries.map(option));
}

const agentMenu = (blank, agents, chosen, properties) => menu([["", blank], ...agents.map((name) => [name, name])], chosen, properties);

function fill(id, fields) {
  byId(id).replaceChildren(byId(id).querySelector("legend"), ...fields);
  byId(id).hidden = !fields.length;
}

const choices = () => kept.get()[game.name] ?? {};
const optionsFor = (eachSeat) => Object.entries(game.options).filter(([, one]) => one.for_each_seat === eachSeat);
const valuesOf = (selector) => [...byId("seats").querySelectorAll(selector)].map((select) => select.value);

function optionField([name, { label, default: usual, choices: entries, meaning, whole, least, most }]) {
  const value = choices().options?.[name] ?? usual;
  const number = { type: "number", step: whole ? 1 : "any", min: least ?? "", max: most ?? "", value: value ?? "" };
  const input = make("input", { name, ...(typeof usual === "boolean" ? { type: "checkbox", checked: value } : number) });
  const help = [meaning, least === null || most === null ? "" : `${least} to ${most.toLocaleString("en")}`];
  return make("label", {}, label, entries.length ? menu(entries, value, { name }) : input, make("small", {}, help.filter(Boolean).join(": ")));
}

function setting() {
  const number = (input) => (input.value === "" ? null : Number(input.value));
  const read = (input) => (input.type === "number" ? number(input) : input.type === "checkbox" ? input.checked : input.value);
  const options = Object.fromEntries([...byId("options").elements].map((input) => [input.name, read(input)]));
  return { game: game.name, options };
}

function remember() {
  const bySeat = Object.fromEntries(optionsFor(true).map(([name]) => [name, valuesOf(`[name=${name}]`)]));
  const chosen = { options: setting().options, players: valuesOf("[id^=player]"), bySeat, adviser: byId("adviser").value };
  kept.set({ game: game.name, [game.name]: chosen });
  drawCards(chosen);
  return chosen;
}

// The card of each option's value. Where each seat has its own, all are shown, and a click takes one for your seat.
function drawCards({ options, players, bySeat }) {
  const nameOf = (seat) => (players[seat] === YOU ? "You" : `Seat ${seat + 1}`);
  const offer = (name, value, lines) => {
    const take = () => {
      byId(`${name}-${Math.max(players.indexOf(YOU), 0)}`).value = value;
      remember();
    };
    const holders = bySeat[name].flatMap((one, seat) => (one === value ? [nameOf(seat)] : []));
    return Object.assign(card(lines, holders), { onclick: take, title: "Click to take it." });
  };
  const drawn = Object.entries(cards).flatMap(([name, byValue]) =>
    Object.entries(byValue).flatMap(([value, lines]) => (name in bySeat ? [offer(name, value, lines)] : value === String(options[name]) ? [card(lines)] : [])),
  );
  byId("cards").replaceChildren(...drawn);
}

function drawSeats({ seats, agents, cards: offered }) {
  cards = offered;
  const { players = [], bySeat = {}, adviser } = choices(), yours = players.indexOf(YOU);
  if (yours >= seats) for (const list of [players, ...Object.values(bySeat)]) list[seats - 1] = list[yours];
  const usualAt = (seat) => (seat || players.length ? game.opponent : YOU);
  const fitting = (name, usual) => [name, usual, agents[0]].find((one) => one === YOU || agents.includes(one));
  const field = (_, seat) => {
    const player = agentMenu("You", agents, fitting(players[seat], usualAt(seat)), { id: `player-${seat}` });
    const more = optionsFor(true).map(([name, { label, choices: entries, meaning }]) => {
      const titled = entries.map(([value, words]) => [value, cards[name]?.[value]?.[0] ?? `${label}: ${words}`]);
      return menu(titled, bySeat[name]?.[seat], { name, id: `${name}-${seat}`, title: meaning, ariaLabel: `${label}, seat ${seat + 1}` });
    });
    return make("label", {}, `Seat ${seat + 1}`, player, ...more);
  };
  fill("seats", Array.from({ length: seats }, field));
  byId("adviser").replaceWith(agentMenu("The strongest for this table", agents, adviser, { id: "adviser" }));
  remember();
}

// Resolves once the seats fit the options as they now stand.
async function layOutSeats() {
  const asked = JSON.stringify(setting());
  const isCurrent = () => asked === JSON.stringify(setting());
  if (seating.asked !== asked) {
    seating = { asked, done: api("seats", setting()).then((reply) => isCurrent() && drawSeats(reply)) };
  }
  await seating.done.catch((error) => {
    if (!isCurrent()) return;
    seating = {};
    throw error;
  });
  if (isCurrent()) showError("");
  else await layOutSeats();
}

async function choose(chosen) {
  [game, seating] = [chosen, {}];
  fill("options", optionsFor(false).map(optionField));
  fill("seats", []);
  byId("cards").replaceChildren();
  await layOutSeats();
}

async function start() {
  await layOutSeats();
  const { options, players, bySeat, adviser } = remember();
  for (const [name, values] of Object.entries(bySeat)) options[name] = values.join(",");
  await openTable("tables", { game: game.name, options, players: players.map((name) => name || null), adviser });
}

const row = (...cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));

async function listTables() {
  const tables = await api("tables");
  const link = ({ id, title }) => make("a", { href: `table.html#${id}` }, title);
  byId("tables").replaceChildren(...tables.map((one) => row(link(one), one.players.join(", "), one.stage)));
  byId("open-tables").hidden = !tables.length;
}

function listRecords(records) {
  const words = byId("filter").value.toLowerCase().split(/[\s,]+/);
  const cells = (record) => [record.game, record.agents.join(", "), String(record.moves), record.result];
  const text = (record) => [record.file, ...cells(record)].join(" ").toLowerCase();
  const found = records.filter((record) => words.every((word) => text(record).includes(word)));
  const link = ({ id, file }) => make("button", { className: "link", onclick: reporting(() => openTable("replays", { record: id })) }, file);
  byId("records").replaceChildren(...found.slice(0, RECORDS_SHOWN).map((record) => row(link(record), ...cells(record))));
  byId("more").textContent = `${Math.min(found.length, RECORDS_SHOWN)} of ${records.length} shown.`;
}

window.onpageshow = reporting(listTables);

reporting(async () => {
  const { games, records } = await api("offers");
  const first = games.find((one) => one.name === kept.get().game) ?? games[0];
  const tile = (one) => {
    const onchange = reporting(() => choose(one));
    const radio = make("input", { type: "radio", name: "game", value: one.name, checked: one === first, onchange });
    return make("label", {}, radio, make("strong", {}, one.title), make("span", { className: "quiet" }, one.summary));
  };
  fill("games", games.map(tile));
  byId("options").oninput = reporting(layOutSeats);
  byId("seats").onchange = reporting(({ target }) => {
    for (const other of byId("seats").elements) {
      if (other !== target && target.value === YOU && other.value === YOU) other.value = game.opponent;
    }
    remember();
    return layOutSeats();
  });
  byId("advising").onchange = reporting(remember);
  byId("setup").onsubmit = reporting(start);
  byId("no-records").hidden = records.length > 0;
  byId("record-list").hidden = !records.length;
  byId("filter").oninput = () => listRecords(records);
  listRecords(records);
  byId("start").disabled = false;
  await choose(first);
})();
