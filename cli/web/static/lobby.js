// Setting up a game, returning to one, and choosing a record.

import { api, byId, make, reporting, stored } from "./common.js";

const RECORDS_SHOWN = 100;
const YOU = "";
const kept = stored(localStorage, "lobby");
let game;
let seating = {}; // the latest request for seats: what was asked, and its promise

function menu(names, chosen, properties = {}, blank = "You") {
  const option = (name) => make("option", { value: name, selected: name === chosen }, name || blank);
  return make("select", properties, ...names.map(option));
}

function fill(id, fields) {
  byId(id).replaceChildren(byId(id).querySelector("legend"), ...fields);
  byId(id).hidden = !fields.length;
}

const choices = () => kept.get()[game.name] ?? {};
const optionsFor = (eachSeat) => Object.entries(game.options).filter(([, one]) => Boolean(one.for_each_seat) === eachSeat);
const valuesOf = (selector) => [...byId("seats").querySelectorAll(selector)].map((select) => select.value);

function optionField([name, { default: usual, choices: names, meaning, least, most }]) {
  const value = choices().options?.[name] ?? usual;
  const number = { type: "number", step: "any", value: value ?? "" };
  const input = make("input", { name, ...(typeof usual === "boolean" ? { type: "checkbox", checked: value } : number) });
  const help = [meaning, least === null || most === null ? "" : `${least} to ${most.toLocaleString("en")}`];
  return make("label", {}, name, names.length ? menu(names, value, { name }) : input, make("small", {}, help.filter(Boolean).join(": ")));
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
  return chosen;
}

function drawSeats({ seats, agents }) {
  const { players = [], bySeat = {}, adviser } = choices();
  const fitting = (name, usual) => [name, usual, agents[0]].find((one) => one === YOU || agents.includes(one));
  const field = (_, seat) => {
    const player = menu([YOU, ...agents], fitting(players[seat], seat ? game.opponent : YOU), { id: `player-${seat}` });
    const more = optionsFor(true).map(([name, { for_each_seat: names, meaning }]) =>
      menu(names, bySeat[name]?.[seat], { name, id: `${name}-${seat}`, title: meaning, ariaLabel: `${name} of player_${seat}` }),
    );
    return make("label", {}, `player_${seat}`, player, ...more);
  };
  fill("seats", Array.from({ length: seats }, field));
  byId("adviser").replaceWith(menu(["", ...agents], adviser, { id: "adviser" }, "The strongest for this table"));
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
  if (!isCurrent()) await layOutSeats();
}

async function choose(chosen) {
  [game, seating] = [chosen, {}];
  fill("options", optionsFor(false).map(optionField));
  fill("seats", []);
  await layOutSeats();
}

async function open(path, wish) {
  byId("busy").textContent = "Setting the table. The first time, a game takes a while to compile.";
  try {
    location.assign(`table.html#${(await api(path, wish)).id}`);
  } finally {
    byId("busy").textContent = "";
  }
}

async function start() {
  await layOutSeats();
  if (byId("busy").textContent) return; // a double click
  const { options, players, bySeat, adviser } = remember();
  for (const [name, values] of Object.entries(bySeat)) options[name] = values.join(",");
  await open("tables", { game: game.name, options, players: players.map((name) => name || null), adviser });
}

const row = (...cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));

async function listTables() {
  const tables = await api("tables");
  const link = ({ id, title }) => make("a", { href: `table.html#${id}` }, title);
  byId("tables").replaceChildren(...tables.map((one) => row(link(one), one.players.join(", "), String(one.moves), one.stage)));
  byId("open-tables").hidden = !tables.length;
}

function listRecords(records) {
  const words = byId("filter").value.toLowerCase().split(/[\s,]+/);
  const cells = (record) => [record.game, record.agents.join(", "), String(record.moves), record.result];
  const text = (record) => [record.file, ...cells(record)].join(" ").toLowerCase();
  const found = records.filter((record) => words.every((word) => text(record).includes(word)));
  const link = ({ id, file }) => make("button", { className: "link", onclick: reporting(() => open("replays", { record: id })) }, file);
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
  byId("seats").onchange = ({ target }) => {
    for (const other of byId("seats").elements) {
      if (other !== target && target.value === YOU && other.value === YOU) other.value = game.opponent;
    }
    remember();
  };
  byId("advising").onchange = remember;
  byId("setup").onsubmit = reporting(start);
  byId("no-records").hidden = records.length > 0;
  byId("record-list").hidden = !records.length;
  byId("filter").oninput = () => listRecords(records);
  listRecords(records);
  byId("start").disabled = false;
  await choose(first);
})();
