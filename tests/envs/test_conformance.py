"""The same checks for every registered game."""

import os
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from stable_baselines3.common.env_checker import check_env as sb3_check_env

import toy_game
from clockwork_rl import agents, envs
from clockwork_rl.envs import GAMES, find_variant, testing
from clockwork_rl.envs.adapters.common import render
from clockwork_rl.envs.core.runtime import StateBatch, ask
from clockwork_rl.envs.core.runtime.states.drivers import drivers_for
from clockwork_rl.envs.render import parts_of
from helpers import BIG_GAMES, CONNECT_FOUR, KUHN_POKER, LEDUC_POKER, SHORT

OTHER_OPTIONS = [
    ("cabal", {"hours": 90}),
    ("air-pirates", {"players": 3}),
    ("air-pirates", {"players": 4}),
    ("clockworks", {"reveal": False, "strikes": 3, "ruleset": "module"}),
    ("clockworks", {"reveal": False, "history": False, "strikes": 2}),
    (
        "thunderstone",
        {"players": 4, "adventure": "epic", "hero_piles": True, "deal_guilds": True, "keys": 1, "turns": 3},
    ),
    ("fleet", {"players": 4, "scenario": "four-fleets", "rounds": 2}),
    ("fleet-campaign", {"players": 3, "rounds": 3, "battles": 1}),
    ("barricades", {"players": 1, "adventure": "random", "turns": 4}),
]
VARIANTS = [(name, SHORT.get(name, {})) for name in envs.game_names()] + [
    pytest.param(*variant, marks=pytest.mark.slow) for variant in OTHER_OPTIONS
]
EXAMPLES = [pytest.param(game, {}, id=envs.find_game(game).name) for game in (CONNECT_FOUR, KUHN_POKER, LEDUC_POKER)]
GOLDEN = Path(__file__).parents[1] / "golden"


def label(value):
    return "-".join(f"{key}-{option}" for key, option in value.items()).lower() if isinstance(value, dict) else None


@pytest.mark.parametrize("check", testing.CHECKS)
@pytest.mark.parametrize(("game", "options"), [*VARIANTS, *EXAMPLES, (toy_game.game, {"players": 4})], ids=label)
def test_game(game, options, check):
    check(game, **options)
    drivers = drivers_for(envs.find_game(game), True)
    assert all(len(getattr(driver, "signatures", ())) <= 1 for driver in drivers), "a driver was compiled twice"


@pytest.mark.slow
@pytest.mark.parametrize(("game", "options"), [*VARIANTS, *EXAMPLES], ids=label)
@pytest.mark.filterwarnings("ignore:The agent .* was not trained with")
def test_built_in_agents_use_only_what_their_seat_knows(game, options):
    unfit = {"gunner", "engineer", "bluffer"} if "players" in options else {"solver"} if "reveal" in options else set()
    unfit |= {"pretrained-1"} if game == "fleet-campaign" and "players" in options else set()
    names = set(agents.agent_names(game)) - unfit
    guides, simulations = names & {"random", "scripted", "pretrained"}, 8
    if game in BIG_GAMES:  # its playouts are long, so one game with secrets stands for all
        guides, simulations = ({"scripted"} if (game, options) == ("thunderstone", SHORT[game]) else set()), 2
    elif "players" in options:
        guides, simulations = {"scripted"}, 2
    particles = {"random": 0, "scripted": 64, "pretrained": 64}
    searches = {f"search:simulations={simulations},particles={particles[guide]},guide={guide}" for guide in guides}
    for name in names - {"search"} | searches:
        testing.check_agent(agents.load_agent(name, game, **options), game, **options)


@pytest.mark.parametrize("game", [name for name in envs.game_names() if envs.find_game(name).overview])
def test_an_overview_is_the_start_of_the_observation(game):
    batch, rng = StateBatch(find_variant(game), 16), np.random.default_rng(0)
    batch.start(batch.all, batch.all)
    for _ in range(200):
        batch.overview_only = True
        overview = batch.observe(batch.all)
        batch.overview_only = False
        whole = batch.observe(batch.all)
        assert overview.shape[1] < whole.shape[1]
        assert np.array_equal(overview, whole[:, : overview.shape[1]])
        batch.step((batch.masks * rng.random(batch.masks.shape)).argmax(1), autoreset=True)


@pytest.mark.parametrize("game", ["barricades", "fleet"])
def test_search_plays_a_big_game(game):
    batch, rng = envs.make_batch(game, 4, seed=0, **SHORT[game]), np.random.default_rng(0)
    agent = agents.load_agent("search:simulations=2,particles=64,guide=scripted", game, **SHORT[game])
    for _ in range(12):
        actions = batch.ask(agent, rng)
        assert batch.action_masks()[range(4), actions].all()
        batch.step(actions)


@pytest.mark.parametrize("game", envs.game_names())
@pytest.mark.filterwarnings("error")
def test_library_checkers_pass_without_a_warning(game):
    env_id = GAMES[game].gymnasium_id
    gym.utils.env_checker.check_env(gym.make(env_id).unwrapped)
    sb3_check_env(gym.make(env_id))


@pytest.mark.parametrize("game", envs.game_names())
def test_no_move_on_the_board_is_buried_under_another(game):
    variant, rng = find_variant(game), np.random.default_rng(0)
    batch = StateBatch(variant, 8)
    batch.start(batch.all, batch.all)
    for turn in range(320):
        if turn % 5 == 0:
            slot = turn % 8
            legal = [(name,) for name in batch.legal_names(slot)]
            for part in parts_of(variant, batch.view(slot, batch.to_act[slot])):
                boxes = {target.actions: target.box for target in part.targets if target.actions in legal}
                for name, (x, y, width, height) in boxes.items():
                    assert clicked(boxes, x + width / 2, y + height / 2) == name
        batch.step((batch.masks * rng.random(batch.masks.shape)).argmax(1), autoreset=True)


def clicked(boxes, x, y):
    return [name for name, (left, top, w, h) in boxes.items() if left <= x <= left + w and top <= y <= top + h][-1]


def test_the_checks_catch_an_agent_that_peeks():
    class Peeker:
        def choose(self, batch, slots, rng):
            return batch.states["players"]["bid"][slots, 0]

    with pytest.raises(AssertionError, match="cannot know"):
        testing.check_agent(Peeker(), toy_game.game)


@pytest.mark.parametrize("agent", ["random", "scripted"])
@pytest.mark.parametrize("game", envs.game_names())
def test_golden_playthrough(game, agent):
    """Replays recorded actions, so it pins the rules and the encoding but not the agents.

    Set WRITE_GOLDEN=1 to record a file that does not exist yet.
    """
    path = GOLDEN / f"{game}-{agent}.txt"
    recording = not path.exists() and os.environ.get("WRITE_GOLDEN")
    recorded = iter(
        [] if recording else [line.split()[2] for line in path.read_text().splitlines() if "| " in line[:2]]
    )
    variant, rng = find_variant(game), np.random.default_rng(0)
    batch = StateBatch(variant, 1)
    batch.start(batch.all, np.array([2026]))
    lines = [f"{game}, deal 2026, encoding {variant.game.encoding}"]
    while not batch.over[0]:
        names, seat = variant.game.action_names, batch.to_act[0]
        name = names[ask(agents.load_agent(agent, game), batch, batch.all, rng)[0]] if recording else next(recorded)
        observation = batch.observe(batch.all)[0].astype(float)
        checksum = observation @ np.sqrt(np.arange(1, len(observation) + 1))
        lines.append(f"| {seat}: {name} (of {' '.join(batch.legal_names(0))}; observed {checksum:.3f})")
        batch.move(batch.all, np.array([names.index(name)]))
    view = batch.view(0, 0)
    lines += [f"payoffs {batch.payoffs[0].round(3).tolist()}", *(f"{key}: {value}" for key, value in view.items())]
    if recording:
        path.write_text("\n".join(lines) + "\n")
    assert lines == path.read_text().splitlines()
    assert render(variant, view, "rgb_array").std() > 10
