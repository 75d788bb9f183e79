// The runs in a folder, with their learning curves.

import { api, byId, make, openTable, percent, reporting } from "./common.js";

function outcome({ result }) {
  if (!result) return "Not finished.";
  const against = result.against ? ` against ${result.against}` : "";
  const games = `${result.games.toLocaleString("en")} games${against}`;
  if (result.measure === "mean_return") {
    const interval = result.return_ci95 ? ` (${result.return_ci95.map((end) => end.toFixed(3)).join(" to ")})` : "";
    return `Mean return ${result.mean_return.toFixed(3)}${interval} over ${games}.`;
  }
  return `Wins ${percent(result.win_rate)} (${result.ci95.map((end) => percent(end)).join(" to ")}) of ${games}.`;
}

function visits(run, game) {
  if (!run.has_agent) return [];
  if (!game) return [make("p", { className: "quiet" }, "To watch or play it, name its game after clockwork serve.")];
  const button = (words, playing) => make("button", { onclick: reporting(() => openTable(`runs/${run.id}/tables`, { playing })) }, words);
  const play = game.solo ? "Play with its hints" : game.cooperative ? "Play beside" : "Play against";
  return [make("p", { className: "row" }, button("Watch", false), button(play, true))];
}

function card(run, game) {
  const facts = [game?.title ?? run.game, `seed ${run.seed}`, run.steps && `${run.steps.toLocaleString("en")} steps`];
  const curve = make("img", { src: `api/runs/${run.id}/curve.png`, alt: `The learning curve of ${run.name}`, loading: "lazy" });
  return make(
    "section",
    { className: "panel" },
    make("h2", {}, run.name),
    make("p", { className: "quiet" }, run.game ? facts.filter(Boolean).join(" · ") : "Its run.json cannot be read."),
    make("p", {}, outcome(run)),
    ...(run.result?.notes ?? []).map((note) => make("p", { className: "quiet" }, note)),
    ...visits(run, game),
    run.has_curve ? curve : make("p", { className: "quiet" }, "The curve appears at the first checkpoint."),
  );
}

reporting(async () => {
  const [runs, { games }] = await Promise.all([api("runs"), api("offers")]);
  byId("no-runs").hidden = runs.length > 0;
  byId("runs").replaceChildren(...runs.map((run) => card(run, games.find((game) => game.name === run.game))));
})();
