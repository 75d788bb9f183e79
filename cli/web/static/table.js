// One game: playing, watching or replaying it. The server draws the board.

import { drawBoard, drawTargets, followTargets } from "./board.js";
import { api, byId, make, percent, reporting, request, showError, sleep, stored } from "./common.js";
import { drawCurve } from "./curve.js";
import { drawLatest, drawLog, drawRounds } from "./log.js";

const DOUBLE_CLICK_MILLISECONDS = 500, POLLING_MILLISECONDS = 2000, WAITING_MILLISECONDS = 30;
const table = `tables/${encodeURIComponent(location.hash.slice(1))}`;
const main = document.querySelector("main");
const place = stored(sessionStorage, table), preferences = stored(localStorage, "table");
let state, frame, targets, seat, outlook;
let shown = 0, stop; // the moves made in the position on the board, and which stop within the next it is at, if any
let wanted = 0, revealed = 0, since;
let drawing = Promise.resolve();
let playback = null; // an object that stands for the playback in progress
let failed = false;

const isBusy = () => main.ariaBusy === "true";
const atTheEnd = () => shown === state.log.length && !state.waiting;
const isMyMove = () => state.person !== null && atTheEnd() && frame.moves.length > 0;
const player = (seat) => (state.players.length > 1 ? `player_${seat} (${state.players[seat]})` : state.players[seat]);

// Replies may overtake one another.
function accept(reply) {
  if (reply.log.length >= state.log.length && reply.events.length >= state.events.length) state = reply;
}

// Boards are fetched one at a time, and a fast scrub skips to the last one asked for.
function show(number, within) {
  const mine = (wanted = Math.max(0, Math.min(number, state.log.length)));
  drawing = drawing.catch(() => {}).then(() => mine === wanted && draw(mine, within));
  return drawing;
}

async function draw(number, within) {
  const where = `${number}?seat=${seat}${within === undefined ? "" : `&stop=${within}`}`;
  const [facts, picture] = await Promise.all([api(`${table}/frames/${where}`), request(`${table}/boards/${where}`)]);
  await drawBoard(picture, facts.notes);
  [frame, targets, shown, stop] = [facts, JSON.parse(picture.headers.get("X-Targets")), number, within];
  revealed = state.person === null ? Infinity : Math.max(revealed, shown);
  place.set({ seat, shown: atTheEnd() && state.person !== null ? null : shown });
  byId("board").alt = `${state.title} after ${number} moves. The same position is below as text.`;
  byId("advice").textContent = "";
  drawPanels();
  followTargets();
}

function status() {
  if (stop !== undefined) return state.stops[shown][stop];
  if (state.over && atTheEnd()) return state.result;
  if (isMyMove()) return "Your move";
  if (shown === state.out_at) return "You are out. The game goes on without you.";
  if (shown < Math.min(revealed, state.log.length)) return state.log[shown];
  return state.live ? "The agents are moving" : "The record ends here";
}

function moveButton([name, words], index) {
  const chance = byId("opinions").checked ? state.opinions[shown]?.probabilities[name] : undefined;
  const label = make("span", {}, words, name === frame.played ? make("em", {}, " (played)") : "");
  const button = make("button", { disabled: !isMyMove() || isBusy(), title: name, onclick: clicked(name) });
  button.append(make("kbd", {}, frame.keys[index]), label, chance === undefined ? "" : percent(chance));
  button.style.setProperty("--chance", percent(chance ?? 0));
  return make("li", {}, button);
}

function drawPanels() {
  const moves = state.log.length, told = Math.min(revealed, moves), words = new Map(frame.moves);
  const judged = byId("opinions").checked && shown in state.opinions && stop === undefined;
  const target = ([name, box]) => ({ title: words.get(name), box, onclick: clicked(name) });
  drawTargets(isMyMove() ? Object.entries(targets).map(target) : [], isBusy());
  byId("status").textContent = status();
  byId("caption").textContent = judged ? `With the chance that ${state.judge} gives each move.` : "";
  byId("moves").replaceChildren(...frame.moves.map(moveButton));
  byId("typing").hidden = !isMyMove();
  byId("playback").hidden = atTheEnd() || (state.person === null && stop === undefined);
  byId("continue").hidden = Boolean(playback);
  byId("play").textContent = playback ? "Pause" : "Play";
  byId("ending").hidden = !state.over || told < moves;
  byId("text").textContent = frame.text;
  byId("counter").textContent = `${shown} / ${moves}`;
  Object.assign(byId("scrubber"), { max: moves, value: wanted });
  drawLatest(state, since < shown ? since : Math.max(shown - 1, 0), shown, state.stops[shown]?.[stop]);
  drawLog(state, shown, told, reporting(jump));
  drawRounds(state, told);
  drawOutlook();
}

function drawOutlook() {
  byId("judge").textContent = `Opinions of ${state.judge ?? outlook?.player ?? "the adviser"}`;
  byId("forecast").hidden = !byId("opinions").checked;
  drawCurve(outlook, state.log.length, shown, reporting(jump));
}

// Returns a function that starts `work` unless it is running already.
function oneAtATime(work) {
  let running;
  return () => (running ??= work().finally(() => (running = null)));
}

const lookAhead = oneAtATime(async () => {
  const asked = () => `${seat} ${state.log.length}`;
  while (byId("opinions").checked && !isBusy() && !(outlook?.done && outlook.asked === asked())) {
    const [before, whose] = [asked(), seat];
    const reply = await api(`${table}/outlook?seat=${seat}`, {});
    if (whose === seat) outlook = { ...reply, asked: before };
    drawOutlook();
  }
});

const letAgentsPlay = oneAtATime(async () => {
  while (state.waiting || state.events.length < state.log.length) accept(await api(`${table}/advance?seat=${seat}`, {}));
  if (state.errors.length) showError(`${state.errors.join("; ")}, and forfeited.`);
});

// Shows the next position, and returns whether it is one to stop on. At no delay it skips to such a one.
async function stepForward(skipping) {
  const next = (stop ?? -1) + 1;
  if (state.stops[shown]?.[next]) return show(shown, next).then(() => true);
  let number = shown + 1;
  while (skipping && number < state.events.length && number !== state.out_at && !state.stops[number]) number++;
  await show(number);
  return shown === state.out_at;
}

// Plays the moves out one by one. `atOnce` shows the first without a pause.
async function playOn(atOnce) {
  const mine = (playback = {});
  const thinking = letAgentsPlay().catch((error) => (mine.error = error));
  try {
    while (playback === mine && !atTheEnd() && !mine.error) {
      const delay = Number(byId("speed").value);
      if (shown >= state.events.length) {
        await sleep(WAITING_MILLISECONDS);
        continue;
      }
      if (!atOnce) await sleep(state.events[shown - 1]?.length ? delay : delay / 2);
      if (playback === mine && (await stepForward(!delay))) break;
      atOnce = false;
    }
    await thinking;
    if (mine.error) throw mine.error;
  } finally {
    if (playback === mine) playback = null;
    drawPanels();
  }
}

async function jump(number) {
  playback = null;
  if (number !== Infinity) since = undefined;
  else await letAgentsPlay();
  await show(number);
}

// Runs one exchange with the server. No move can be made meanwhile.
async function exchange(work) {
  if (isBusy()) return;
  main.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    failed ||= !error.refused;
    throw error;
  } finally {
    main.ariaBusy = "false";
    if (frame) drawPanels();
    lookAhead().catch(() => {}); // the next poll asks again
  }
}

const move = (action, leastMilliseconds) =>
  exchange(async () => {
    const pause = sleep(leastMilliseconds);
    try {
      accept(await api(`${table}/moves`, { action, at: shown }));
    } catch (error) {
      accept(await api(table)); // another tab may have moved
      await show(Infinity);
      throw error;
    }
    [since, byId("typed").value] = [shown, ""];
    await Promise.all([playOn(true), pause]);
  });

// The second half of a double click would land on the next position's moves, unseen.
const clicked = (name) => reporting(({ detail }) => detail < 2 && move(name, detail ? DOUBLE_CLICK_MILLISECONDS : 0));

// Catches up with another tab, and picks up after a request that failed.
async function poll() {
  if (isBusy() || playback || document.hidden) return;
  if (!frame) return exchange(open);
  if (failed || !state.over) {
    const [following, reply] = [shown === state.log.length || failed, await api(`${table}?seat=${seat}`)];
    if (isBusy() || playback) return;
    const behind = failed || reply.log.length > state.log.length;
    accept(reply);
    if (failed) showError("");
    failed = false;
    if (behind) await exchange(() => (following && state.person !== null ? jump(Infinity) : letAgentsPlay()));
  }
  lookAhead().catch(() => {});
}

function wire() {
  const steps = { first: () => 0, back: () => wanted - 1, last: () => Infinity, skip: () => Infinity };
  for (const [id, to] of Object.entries(steps)) byId(id).onclick = reporting(() => jump(to()));
  byId("forward").onclick = reporting(() => (state.stops[wanted] && wanted === shown ? stepForward(false) : jump(wanted + 1)));
  byId("scrubber").oninput = reporting(({ target }) => jump(Number(target.value)));
  byId("rounds").onchange = reporting(({ target }) => target.value && jump(Number(target.value)).then(() => (target.value = "")));
  const resume = () => (state.person === null ? playOn(true) : exchange(() => playOn(true)));
  byId("continue").onclick = reporting(resume);
  byId("play").onclick = reporting(async () => {
    if (playback) return jump(wanted);
    if (atTheEnd()) await jump(0);
    await resume();
  });
  document.onkeydown = ({ key, target }) => {
    if (!target.matches("input, select")) byId({ ArrowLeft: "back", ArrowRight: "forward" }[key])?.click();
  };
  byId("speed").onchange = () => preferences.set({ speed: byId("speed").value });
  byId("opinions").onchange = () => {
    preferences.set({ opinions: byId("opinions").checked });
    drawPanels();
  };
  byId("seat").onchange = reporting(async ({ target }) => {
    [seat, outlook] = [Number(target.value), undefined];
    accept(await api(`${table}?seat=${seat}`));
    await show(wanted, stop);
  });
  byId("typing").onsubmit = reporting(() => byId("typed").value.trim() && move(byId("typed").value, 0));
  byId("hint").onclick = reporting(async () => {
    const { agent, action } = await api(`${table}/hint`, {});
    const index = frame.moves.findIndex(([name]) => name === action);
    if (index >= 0) byId("advice").textContent = `${agent} suggests ${frame.keys[index]}: ${frame.moves[index][1]}`;
  });
}

async function open() {
  const was = place.get(), { speed = "700", opinions = true, taught = [] } = preferences.get();
  state = await api(was.seat === undefined ? table : `${table}?seat=${was.seat}`);
  const watching = state.person === null;
  [seat, byId("speed").value, byId("opinions").checked] = [state.seat, speed, opinions];
  document.title = `${state.title} · Clockwork RL`;
  const option = (_, value) => make("option", { value, selected: value === seat }, player(value));
  byId("seat").replaceChildren(...state.players.map(option));
  byId("seat").parentElement.hidden = !watching || state.players.length === 1;
  byId("record").href = `api/${table}/record`;
  byId("warnings").textContent = state.warnings.join(" ");
  byId("guide").replaceChildren(...state.guide.split("\n\n").map((paragraph) => make("p", {}, paragraph)));
  Object.assign(byId("how"), { hidden: !state.guide, open: !taught.includes(state.title) });
  preferences.set({ taught: [...new Set([...taught, state.title])] });
  wire();
  const isNew = was.seat === undefined && (watching || !state.log.some((line) => line.startsWith(`${player(seat)}:`)));
  revealed = isNew ? 0 : state.log.length;
  await show(isNew ? 0 : (was.shown ?? Infinity));
  showError("");
  failed = false;
  if (isNew && !watching) since = 0;
  const catchUp = () => (watching || Number.isInteger(was.shown) ? letAgentsPlay().then(drawPanels) : jump(Infinity));
  const rest = isNew && state.live ? playOn(false) : catchUp();
  if (watching) rest.catch(fail);
  else await rest;
}

function fail(error) {
  failed = true;
  showError(error.message);
}

window.onhashchange = () => location.reload();
window.onfocus = document.onvisibilitychange = () => poll().catch(fail);
setInterval(window.onfocus, POLLING_MILLISECONDS);
main.ariaBusy = "false";
exchange(open).catch(fail);
