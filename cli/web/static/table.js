// One game: playing, watching or replaying it. The server draws the board and words everything on it.

import { drawBoard } from "./board.js";
import { card } from "./cards.js";
import { api, byId, make, percent, reporting, showError, sleep, stored } from "./common.js";
import { drawCurve } from "./curve.js";
import { drawSheet, drawVerdict } from "./ending.js";
import { drawLog, drawRounds } from "./log.js";
import { allowMoves, drawMoves, suggest } from "./moves.js";

const DOUBLE_CLICK_MILLISECONDS = 500, POLLING_MILLISECONDS = 2000, WAITING_MILLISECONDS = 30;
const SKIPPING_MILLISECONDS = 10_000, LONG_QUESTION = 76;
const table = `tables/${encodeURIComponent(location.hash.slice(1))}`;
const main = document.querySelector("main");
const place = stored(sessionStorage, table), preferences = stored(localStorage, "table");
let about, state, frame, seat, winChances, verdict;
let log = []; // the moves as `seat` saw them, as far as the server has told them
let shown = 0, stop; // the moves made in the position on the board, and which stop within the next it is at, if any
let wanted = 0, revealed = 0; // nothing tells of a move beyond the furthest that has been shown
let drawing = Promise.resolve();
let playback = null; // an object that stands for the playback in progress
let failed = false;

const isBusy = () => main.ariaBusy === "true";
const isWatching = () => about.person === null;
const atTheEnd = () => shown === state.moves && !state.waiting;
const isMyMove = () => !isWatching() && atTheEnd() && frame.moves.length > 0;
const hasLost = () => Boolean(frame.lost || verdict); // it stays in view while its moves are looked at
const stopsIn = (number) => log[number]?.events.filter((event) => event.stop) ?? [];
const goTo = reporting(jump);

// Asks for the game's state, and keeps it unless a later reply has overtaken it.
async function ask(path = "", body) {
  const reply = await api(`${table}${path}?seat=${seat}&known=${log.length}`, body);
  const age = state ? reply.taken_back - state.taken_back || reply.moves - state.moves : 0;
  if (reply.seat !== seat || age < 0) return;
  if (reply.taken_back > state?.taken_back) [log, winChances, verdict, revealed] = [[], undefined, undefined, 0];
  if (reply.known <= log.length) log = log.concat(reply.log.slice(log.length - reply.known));
  if (Object.keys(reply.replies).length) log = log.map((move, number) => ({ ...move, replies: reply.replies[number] ?? [] }));
  state = reply;
}

// Positions are fetched one at a time, and a fast scrub skips to the last one asked for.
function show(number, within) {
  const mine = (wanted = Math.max(0, Math.min(number, log.length)));
  drawing = drawing.catch(() => {}).then(() => mine === wanted && draw(mine, within));
  return drawing;
}

async function draw(number, within) {
  frame = await api(`${table}/frames/${number}?seat=${seat}${within === undefined ? "" : `&stop=${within}`}`);
  [shown, stop, revealed] = [number, within, Math.max(revealed, number)];
  place.set({ seat, revealed, shown: atTheEnd() && !isWatching() ? null : shown });
  byId("text").textContent = frame.text;
  main.classList.toggle("over", Boolean(frame.sheet));
  drawSheet(frame.sheet);
  drawBoard(frame.parts, isMyMove() && ((actions) => play(actions, true)));
  drawChoices();
  drawPanels();
  analyse().catch(() => {}); // the next poll asks again
}

function drawChoices() {
  const moves = frame.moves.map((move) => (byId("opinions").checked ? move : { ...move, chance: null }));
  const [best] = moves.filter(({ chance }) => chance !== null).sort((a, b) => b.chance - a.chance);
  const legend = best ? `${state.judge} picks ${best.key}, ${percent(best.chance, 0)} of the time` : "";
  Object.assign(byId("advice"), { textContent: legend, className: "" });
  drawMoves(moves, shown < revealed ? frame.played : null, isMyMove() && play);
  allowMoves(isMyMove() && !isBusy());
}

// Returns whose move it is, and what is asked or has happened.
function heading() {
  if (stop !== undefined) return ["A pause", ""];
  if (frame.sheet) return ["Game over", frame.result];
  if (isMyMove()) return ["Your move", frame.question];
  if (shown === state.out_at) return ["You are out", "The game goes on without you."];
  if (atTheEnd() && !about.live) return ["Unfinished", "The record ends here."];
  return [frame.to_act === about.person ? "Earlier" : `${about.names[frame.to_act]} to move`, frame.question];
}

function drawPanels() {
  const [status, question] = heading(), pause = stopsIn(shown)[stop];
  const offerPlayback = !atTheEnd() && (!isWatching() || Boolean(pause));
  byId("status").textContent = status;
  Object.assign(byId("question"), { textContent: question, className: question.length > LONG_QUESTION ? "long" : "" });
  byId("pause").textContent = pause?.text ?? "";
  allowMoves(isMyMove() && !isBusy());
  for (const [id, isOffered] of [["continue", offerPlayback && !playback], ["skip", offerPlayback && !isWatching()]]) {
    if (!isOffered && document.activeElement === byId(id)) byId("moves").focus();
    byId(id).hidden = !isOffered;
  }
  byId("hint").ariaDisabled = byId("submit").ariaDisabled = String(!isMyMove());
  byId("take-back").ariaDisabled = String(!state.can_take_back);
  byId("play").textContent = playback ? "Pause" : "Play";
  byId("ending").hidden = !frame.sheet;
  byId("counter").textContent = `${shown} / ${span()}`;
  Object.assign(byId("scrubber"), { max: span(), value: wanted });
  drawAnalysis(); // before the log, which scrolls within the room that is left
  const isWithin = pause && shown === revealed;
  const told = isWithin ? log[shown].events.indexOf(pause) + 1 : Infinity;
  drawLog(log.slice(0, revealed + Number(Boolean(isWithin))), told, pause ? shown : shown - 1, about, goTo);
  drawRounds(about.opening, log.slice(0, revealed), shown);
}

// How long a live game lasts would give its ending away. A record's length is in the lobby.
const span = () => (about.live ? revealed : state.moves);

function drawAnalysis() {
  byId("judge").textContent = `Opinions of ${state.judge ?? winChances?.player ?? "the adviser"}`;
  byId("forecast").hidden = !byId("opinions").checked;
  drawCurve(winChances, verdict?.findings ?? [], { span: span(), revealed, shown, isOver: Boolean(frame.sheet) }, goTo);
  drawVerdict(hasLost(), verdict, goTo);
}

// Returns a function that starts `work` unless it is running already.
function oneAtATime(work) {
  let running;
  return () => (running ??= work().finally(() => (running = null)));
}

// Asks for the verdict, and then for the curve, a little at a time. It waits while a move is being answered.
const analyse = oneAtATime(async () => {
  const game = () => `${seat} ${state.taken_back}`;
  while (!isBusy()) {
    const [asked, upTo, wantsVerdict] = [game(), revealed, hasLost() && !verdict?.done];
    if (!wantsVerdict && (!byId("opinions").checked || (winChances?.done && winChances.upTo === upTo))) return;
    const path = wantsVerdict ? `verdict?seat=${seat}` : `win-chances?seat=${seat}&moves=${upTo}`;
    const reply = await api(`${table}/${path}`, {}).catch((error) => {
      if (!error.refused) throw error;
      return { done: true, refusal: error.message, headline: "This game cannot be judged.", findings: [], basis: error.message };
    });
    if (asked !== game()) continue;
    if (wantsVerdict) verdict = reply;
    else winChances = { ...reply, upTo };
    drawAnalysis();
  }
});

const letAgentsPlay = oneAtATime(async () => {
  while (state.waiting || log.length < state.moves) await ask("/advance", {});
  if (state.errors.length) showError(`${state.errors.join("; ")}, and forfeited.`);
});

// Shows the next position, or skips on to `far` moves, and returns whether it has come to one to stop on.
async function stepForward(far = 0) {
  const next = (stop ?? -1) + 1;
  if (stopsIn(shown)[next]) return show(shown, next).then(() => true);
  let number = shown + 1;
  while (number < Math.min(far, log.length) && number !== state.out_at && !stopsIn(number).length) number++;
  await show(number);
  return shown === state.out_at;
}

// Plays the moves out one by one. The first `atOnce` are shown together, without a pause.
async function playOn(atOnce) {
  const mine = (playback = {});
  const thinking = letAgentsPlay().catch((error) => (mine.error = error));
  try {
    while (playback === mine && !atTheEnd() && !mine.error) {
      const delay = Number(byId("speed").value);
      if (shown >= log.length) {
        await sleep(WAITING_MILLISECONDS);
        continue;
      }
      if (!atOnce) await sleep(log[shown - 1]?.events.length ? delay : delay / 2);
      if (playback === mine && (await stepForward(delay ? shown + atOnce : Infinity))) break;
      atOnce = 0;
    }
    if (!isWatching()) await thinking;
    if (mine.error) throw mine.error;
  } finally {
    if (playback === mine) playback = null;
    drawPanels();
  }
}

async function jump(number) {
  playback = null;
  const patience = isWatching() && about.live ? [sleep(SKIPPING_MILLISECONDS)] : []; // slow agents may take an hour to finish
  if (number > log.length) await Promise.race([letAgentsPlay(), ...patience]);
  await show(number);
}

// Runs one exchange with the server. No move can be made meanwhile.
async function exchange(work) {
  if (isBusy()) return;
  main.ariaBusy = "true";
  allowMoves(false);
  try {
    await work();
  } catch (error) {
    failed ||= !error.refused;
    throw error;
  } finally {
    main.ariaBusy = "false";
    if (frame) {
      drawPanels();
      analyse().catch(() => {});
    }
  }
}

// Sends a move or a take-back. The second half of a double click would land on the next position, unseen.
const send = (path, body, isClick, then) =>
  exchange(async () => {
    const pause = sleep(isClick ? DOUBLE_CLICK_MILLISECONDS : 0);
    try {
      await ask(path, body);
    } catch (error) {
      await ask(); // another tab may have moved
      await show(Infinity);
      throw error;
    }
    byId("typed").value = "";
    await Promise.all([then(), pause]);
  });

function play([action, ...then], isClick) {
  return reporting(() => isMyMove() && send("/moves", { action, then, at: shown }, isClick, () => playOn(1 + then.length)))();
}

// Catches up with another tab, and picks up after a request that failed.
async function poll() {
  if (isBusy() || playback || document.hidden) return;
  if (!frame) return exchange(open);
  if (failed || !state.over) {
    const [following, before] = [atTheEnd() || failed, state];
    await ask();
    if (isBusy() || playback) return;
    const wasCut = state.taken_back > before.taken_back, behind = failed || wasCut || state.moves > before.moves;
    if (failed) showError("");
    failed = false;
    if (behind) await exchange(() => ((following || wasCut) && !isWatching() ? jump(Infinity) : letAgentsPlay()));
  }
  analyse().catch(() => {});
}

function wireTransport() {
  const steps = { first: () => 0, back: () => wanted - (stop === undefined), last: () => Infinity, skip: () => Infinity };
  for (const [id, to] of Object.entries(steps)) byId(id).onclick = () => goTo(to());
  byId("forward").onclick = reporting(() => (stopsIn(wanted).length && wanted === shown ? stepForward() : jump(wanted + 1)));
  byId("scrubber").oninput = byId("rounds").onchange = ({ target }) => goTo(Number(target.value));
  const resume = () => (isWatching() ? playOn(1) : exchange(() => playOn(1)));
  byId("continue").onclick = reporting(resume);
  byId("play").onclick = reporting(async () => {
    if (playback) return jump(wanted);
    if (atTheEnd()) await jump(0);
    await resume();
  });
  // The arrows step wherever the focus is, a menu included, unless they are needed to edit a move or move the slider.
  document.onkeydown = (event) => {
    const id = { ArrowLeft: "back", ArrowRight: "forward" }[event.key];
    if (!id || event.altKey || event.metaKey || event.target.matches("#scrubber, #typed:not(:placeholder-shown)")) return;
    event.preventDefault();
    byId(id).click();
  };
  byId("speed").onchange = () => preferences.set({ speed: byId("speed").value });
  byId("seat").onchange = reporting(async ({ target }) => {
    const wasPlaying = playback;
    [playback, seat, log, winChances, verdict] = [null, Number(target.value), [], undefined, undefined];
    while (log.length < Math.min(revealed + 1, state.moves) || state.seat !== seat) await ask();
    await show(wanted, stop);
    if (wasPlaying) await playOn(0);
  });
}

function wireTurn() {
  byId("opinions").onchange = () => {
    preferences.set({ opinions: byId("opinions").checked });
    drawChoices();
    drawAnalysis();
    analyse().catch(() => {});
  };
  byId("tools").onsubmit = (event) => {
    event.preventDefault();
    if (byId("typed").value.trim()) play([byId("typed").value], false);
  };
  byId("hint").onclick = reporting(async () => {
    const asked = frame, { agent, action } = isMyMove() ? await api(`${table}/hint`, {}) : {};
    const move = asked === frame && frame.moves.find(({ name }) => name === action);
    if (!move) return;
    Object.assign(byId("advice"), { textContent: `${agent} suggests ${move.key}`, className: "hint" });
    suggest(action);
  });
  byId("take-back").onclick = reporting(async ({ detail }) => {
    if (!state.can_take_back) return;
    if (playback) {
      playback = null; // nobody need sit through the replies to a slip
      while (isBusy()) await sleep(WAITING_MILLISECONDS);
    }
    await send("/take-back", { at: state.moves }, detail > 0, () => jump(Infinity));
  });
}

function drawAbout() {
  const { speed = "700", opinions = true, taught = [] } = preferences.get();
  [byId("speed").value, byId("opinions").checked] = [speed, opinions];
  [document.title, byId("title").textContent] = [`${about.title} · Clockwork RL`, about.title];
  document.body.classList.toggle("watching", isWatching());
  byId("seat").replaceChildren(...about.names.map((name, value) => make("option", { value, selected: value === seat }, `As ${name}`)));
  byId("seat").hidden = !isWatching() || about.names.length === 1;
  byId("record").href = `api/${table}/record`;
  byId("warnings").textContent = about.warnings.join(" ");
  byId("guide").replaceChildren(...about.guide.split("\n\n").map((paragraph) => make("p", {}, paragraph)));
  byId("cards").replaceChildren(...about.cards.map(({ lines, holders }) => card(lines, holders)));
  byId("open-cards").hidden = !about.cards.length;
  if (about.guide && !isWatching() && !taught.includes(about.title)) {
    byId("how").showPopover();
    preferences.set({ taught: [...taught, about.title] });
  }
}

async function open() {
  const was = place.get();
  about = await api(`${table}/about`);
  seat = was.seat ?? about.seat;
  await ask();
  drawAbout();
  wireTransport();
  wireTurn();
  const isNew = was.seat === undefined && (isWatching() || !state.can_take_back && !state.taken_back);
  const start = isNew ? 0 : (was.shown ?? Infinity);
  while (log.length < Math.min(was.revealed ?? 0, state.moves)) await ask();
  revealed = Math.min(was.revealed ?? 0, log.length);
  await jump(start);
  showError("");
  failed = false;
  const rest = isNew && about.live ? playOn(0) : letAgentsPlay().then(drawPanels);
  if (isWatching()) rest.catch(fail);
  else await rest;
}

function fail(error) {
  failed = !error.refused;
  showError(error.message);
}

window.onhashchange = () => location.reload();
window.onfocus = document.onvisibilitychange = () => poll().catch(fail);
setInterval(window.onfocus, POLLING_MILLISECONDS);
main.ariaBusy = "false";
exchange(open).catch(fail);
