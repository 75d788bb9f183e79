// One game: playing, watching or replaying it. The server draws the board.

import { api, byId, make, percent, reporting, request, showError } from "./common.js";
import { drawCurve } from "./curve.js";

const WATCHING_MILLISECONDS = 700;
const table = `tables/${encodeURIComponent(location.hash.slice(1))}`;
const main = document.querySelector("main");
let state, frame, timer;
let shown = 0; // the moves made in the position on the board
let wanted = 0;
let drawing = Promise.resolve();

const isMyMove = () => state.person !== null && shown === state.log.length && frame.moves.length > 0;
const player = (seat) => (state.players.length > 1 ? `player_${seat} (${state.players[seat]})` : state.players[seat]);

// Boards are fetched one at a time, and a fast scrub skips to the last one asked for.
function show(number) {
  const mine = (wanted = Math.max(0, Math.min(number, state.log.length)));
  drawing = drawing.catch(() => {}).then(() => mine === wanted && draw(mine));
  return drawing;
}

async function draw(number) {
  const where = `${number}?seat=${state.seat}`;
  const [facts, picture] = await Promise.all([api(`${table}/frames/${where}`), request(`${table}/boards/${where}`)]);
  const board = byId("board");
  const earlier = board.src;
  board.src = URL.createObjectURL(await picture.blob());
  await board.decode();
  URL.revokeObjectURL(earlier);
  [frame, shown] = [facts, number];
  board.alt = `${state.title} after ${number} moves. The same position is below as text.`;
  drawTargets(JSON.parse(picture.headers.get("X-Targets")));
  drawPanels();
}

function drawTargets(targets) {
  const { naturalWidth, naturalHeight } = byId("board");
  const button = ([name, [x, y, width, height]]) => {
    const title = new Map(frame.moves).get(name);
    const target = make("button", { title, ariaLabel: title, tabIndex: -1, onclick: reporting(() => move(name)) });
    const [left, top] = [percent(x / naturalWidth), percent(y / naturalHeight)];
    Object.assign(target.style, { left, top, width: percent(width / naturalWidth), height: percent(height / naturalHeight) });
    return target;
  };
  byId("targets").replaceChildren(...(isMyMove() ? Object.entries(targets).map(button) : []));
}

function status() {
  if (state.over && shown === state.log.length) return state.result;
  if (isMyMove()) return "Your move";
  if (shown < state.log.length) return state.log[shown];
  return state.waiting ? "The agents are thinking" : "The record ends here";
}

function moveButton([name, words], index) {
  const chance = byId("opinions").checked ? state.opinions[shown]?.probabilities[name] : undefined;
  const label = make("span", {}, words, name === frame.played ? make("em", {}, " (played)") : "");
  const button = make("button", { disabled: !isMyMove(), title: name, onclick: reporting(() => move(name)) });
  button.append(make("kbd", {}, String(index + 1)), label, chance === undefined ? "" : percent(chance));
  button.style.setProperty("--chance", percent(chance ?? 0));
  return make("li", {}, button);
}

function drawPanels() {
  const moves = state.log.length;
  const judged = byId("opinions").checked && shown in state.opinions;
  byId("status").textContent = status();
  byId("caption").textContent = judged ? `With the chance that ${state.judge} gives each move.` : "";
  byId("moves").replaceChildren(...frame.moves.map(moveButton));
  byId("typing").hidden = !isMyMove();
  byId("advice").textContent = "";
  byId("ending").hidden = !state.over;
  byId("text").textContent = frame.text;
  byId("counter").textContent = `${shown} / ${moves}`;
  Object.assign(byId("scrubber"), { max: moves, value: wanted });
  byId("outlook").hidden = !state.judge;
  byId("judge").textContent = `Opinions of ${state.judge}`;
  byId("curve").classList.toggle("off", !byId("opinions").checked);
  drawCurve(byId("curve"), state.opinions, moves, shown);
  drawLog();
}

function drawLog() {
  const log = byId("log");
  for (let number = log.children.length; number < state.log.length; number++) {
    const onclick = reporting(() => jump(number));
    log.append(make("li", {}, make("button", { className: "link", onclick }, state.log[number])));
  }
  log.querySelector("[aria-current]")?.removeAttribute("aria-current");
  log.children[shown]?.setAttribute("aria-current", "step");
  log.scrollTop = log.children[shown] ? log.children[shown].offsetTop - log.clientHeight / 2 : log.scrollHeight;
}

// Runs one exchange with the server. Moves made meanwhile are dropped, so a double click plays once.
async function exchange(work) {
  if (main.ariaBusy === "true") return;
  main.ariaBusy = "true";
  try {
    await work();
  } finally {
    main.ariaBusy = "false";
  }
}

async function letAgentsPlay() {
  while (state.waiting) {
    const seat = state.seat;
    state = { ...(await api(`${table}/advance?seat=${seat}`, {})), seat: state.seat };
    if (state.person !== null) await show(Infinity);
  }
  if (state.errors.length) showError(`${state.errors.join("; ")}, and forfeited.`);
}

const move = (action) =>
  exchange(async () => {
    const at = state.log.length;
    try {
      state = await api(`${table}/moves`, { action, at });
    } catch (error) {
      state = await api(table); // another tab may have moved
      throw error;
    } finally {
      await show(Infinity);
    }
    byId("typed").value = "";
    await letAgentsPlay();
  });

function setPlaying(playing) {
  clearInterval(timer);
  const tick = () => (wanted === state.log.length && !state.waiting ? setPlaying(false) : show(wanted + 1));
  timer = playing && setInterval(() => Promise.resolve(tick()).catch((error) => showError(error.message)), WATCHING_MILLISECONDS);
  byId("play").textContent = playing ? "Pause" : "Play";
}

function jump(number) {
  setPlaying(false);
  return show(number);
}

function wire() {
  const steps = { first: () => 0, back: () => wanted - 1, forward: () => wanted + 1, last: () => Infinity };
  for (const [id, to] of Object.entries(steps)) byId(id).onclick = reporting(() => jump(to()));
  byId("scrubber").oninput = reporting(({ target }) => jump(Number(target.value)));
  byId("play").onclick = reporting(async () => {
    setPlaying(!timer);
    if (timer && wanted === state.log.length) await show(0);
  });
  document.onkeydown = ({ key, target }) => {
    if (!target.matches("input, select")) byId({ ArrowLeft: "back", ArrowRight: "forward" }[key])?.click();
  };
  byId("opinions").onchange = drawPanels;
  byId("seat").onchange = reporting(async ({ target }) => {
    state = await api(`${table}?seat=${target.value}`);
    await show(wanted);
  });
  byId("typing").onsubmit = reporting(() => {
    const typed = byId("typed").value.trim();
    return typed && move(frame.moves[Number(typed) - 1]?.[0] ?? typed);
  });
  byId("hint").onclick = reporting(async () => {
    const { agent, action } = await api(`${table}/hint`, {});
    const index = frame.moves.findIndex(([name]) => name === action);
    if (index >= 0) byId("advice").textContent = `${agent} suggests ${index + 1}: ${frame.moves[index][1]}`;
  });
}

window.onhashchange = () => location.reload();

reporting(async () => {
  state = await api(table);
  const watching = state.person === null;
  document.title = `${state.title} · Clockwork RL`;
  const option = (_, seat) => make("option", { value: seat, selected: seat === state.seat }, player(seat));
  byId("seat").replaceChildren(...state.players.map(option));
  byId("seat").parentElement.hidden = !watching || state.players.length === 1;
  byId("record").href = `api/${table}/record`;
  wire();
  await show(watching ? 0 : Infinity);
  setPlaying(watching && state.live);
  main.ariaBusy = "false";
  await letAgentsPlay();
})();
