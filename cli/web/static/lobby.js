// Setting up a game, and choosing a record.

import { api, byId, make, reporting } from "./common.js";

const RECORDS_SHOWN = 100;
const YOU = "";
let game;

function menu(names, chosen, properties = {}) {
  const option = (name) => make("option", { value: name, selected: name === chosen }, name || "You");
  return make("select", properties, ...names.map(option));
}

function fill(id, fields) {
  byId(id).replaceChildren(byId(id).querySelector("legend"), ...fields);
  byId(id).hidden = !fields.length;
}

function optionField([name, { default: value, choices }]) {
  const kind = typeof value === "boolean" ? { type: "checkbox", checked: value } : { type: "number", step: "any", value: value ?? "" };
  return make("label", {}, name, choices.length ? menu(choices, value, { name }) : make("input", { name, ...kind }));
}

function setting() {
  const number = (input) => (input.value === "" ? null : Number(input.value));
  const read = (input) => (input.type === "number" ? number(input) : input.type === "checkbox" ? input.checked : input.value);
  const options = Object.fromEntries([...byId("options").elements].map((input) => [input.name, read(input)]));
  return { game: game.name, options };
}

const players = () => [...byId("seats").elements].map((select) => select.value);

async function layOutSeats(kept) {
  const asked = JSON.stringify(setting());
  const { seats } = await api("seats", setting());
  if (asked !== JSON.stringify(setting())) return layOutSeats(kept); // it was edited meanwhile
  const field = (_, seat) => {
    const chosen = kept[seat] ?? (seat ? game.opponent : YOU);
    return make("label", {}, `player_${seat}`, menu([YOU, ...game.agents], chosen, { id: `player-${seat}` }));
  };
  fill("seats", Array.from({ length: seats }, field));
  byId("start").disabled = false;
}

async function choose(chosen) {
  game = chosen;
  byId("start").disabled = true;
  fill("options", Object.entries(game.options).map(optionField));
  fill("seats", []);
  byId("adviser").replaceWith(menu(game.agents, game.adviser, { id: "adviser" }));
  await layOutSeats([]);
}

async function open(path, wish) {
  byId("busy").textContent = "Setting the table. The first time, a game takes a while to compile.";
  try {
    location.assign(`table.html#${(await api(path, wish)).id}`);
  } finally {
    byId("busy").textContent = "";
  }
}

function listRecords(records) {
  const words = byId("filter").value.toLowerCase().split(/[\s,]+/);
  const cells = (record) => [record.game, record.agents.join(", "), String(record.moves), record.result];
  const text = (record) => [record.file, ...cells(record)].join(" ").toLowerCase();
  const found = records.filter((record) => words.every((word) => text(record).includes(word)));
  const row = (record) => {
    const onclick = reporting(() => open("replays", { record: record.id }));
    const link = make("button", { className: "link", onclick }, record.file);
    return make("tr", {}, ...[link, ...cells(record)].map((cell) => make("td", {}, cell)));
  };
  byId("records").replaceChildren(...found.slice(0, RECORDS_SHOWN).map(row));
  byId("more").textContent = `${Math.min(found.length, RECORDS_SHOWN)} of ${records.length} shown.`;
}

reporting(async () => {
  const { games, records } = await api("offers");
  const tile = (one, index) => {
    const onchange = reporting(() => choose(one));
    const radio = make("input", { type: "radio", name: "game", value: one.name, checked: !index, onchange });
    return make("label", {}, radio, make("strong", {}, one.title), make("span", { className: "quiet" }, one.summary));
  };
  fill("games", games.map(tile));
  byId("options").onchange = reporting(() => layOutSeats(players()));
  byId("seats").onchange = ({ target }) => {
    for (const other of byId("seats").elements) {
      if (other !== target && target.value === YOU && other.value === YOU) other.value = game.opponent;
    }
  };
  byId("setup").onsubmit = reporting(() =>
    open("tables", { ...setting(), players: players().map((name) => name || null), adviser: byId("adviser").value }),
  );
  byId("no-records").hidden = records.length > 0;
  byId("record-list").hidden = !records.length;
  byId("filter").oninput = () => listRecords(records);
  listRecords(records);
  await choose(games[0]);
})();
