"""How exploitable an agent is: what the best of several learners wins after training against it alone."""

from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any

from ...agents import trusting
from ...envs import find_game, find_variant, unless_an_option
from ...envs.core import Game, InputError
from ...envs.support import paths_from_here
from .folder import Run, locked
from .progress import Progress
from .request import RunRequest, load_recipe, shipped_recipes
from .trainer import run_training, with_seed_and_steps


@paths_from_here()
def exploit(
    game: str | Game,
    agent: str | PathLike[str],
    *,
    recipe: str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    seed: int | None = None,
    steps: int | None = None,
    settings: Mapping[str, Any] | None = None,
    resume: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
    trust: bool | None = None,
    **options: Any,
) -> Run:
    """Train best responses, while the frozen `agent` plays every other seat, and evaluate the strongest.

    One learner starts afresh. If `agent` is a network, a second starts from its weights. Each is tried greedy and
    sampled on selection deals, and the pick plays fresh ones. What it wins is a lower bound on how far the agent can be
    exploited: a poor result may only mean that the learners failed.

    Args:
        game: A multi-player game.
        agent: The agent to exploit: a built-in name, a run folder, an agent file or `file.py:name`.
        recipe: By default the shipped `GAME-exploit`, or else the game's own. Its league is replaced by `agent`.
        out: The run folder. By default it is the next of `runs/exploit-GAME-1`, `runs/exploit-GAME-2`...
        seed: As in `train`, and so are `steps`, which each learner takes, `settings`, `resume`, `on_progress` and
            `trust`.
        **options: The game's options.

    Returns:
        The fresh learner's run, whose `best` is the pick. Its `evaluation` is against `agent`, and its `responses`
        lists all that were tried.

    Raises:
        InputError: The game is a solo game, the recipe is for another game, or `train` would refuse the run.

    Example:
        >>> from clockwork_rl import training
        >>> settings = {"ppo.slots": 32, "evaluation": {"checkpoints": 1, "selection_games": 50, "games": 50}}
        >>> training.exploit("air-pirates", "hoarder", steps=4096, settings=settings).evaluation.against
        'hoarder'
    """
    trust = unless_an_option(game, options, "trust", trust)
    variant = find_variant(game, options)
    name = variant.game.name
    source = recipe or (f"{name}-exploit" if f"{name}-exploit" in shipped_recipes() else variant.game)
    if variant.seats == 1:
        raise InputError(f"{name} is a solo game: there is no opponent to exploit.")
    plain = RunRequest.of(source)
    if (other := find_game(load_recipe(plain.path, plain.overrides).game).name) != name:
        raise InputError(f"The recipe {source} is for {other}, not {name}.")
    settings = {
        "ppo.magnet_coef": 0,  # nothing needs steadying against an opponent that stands still
        **with_seed_and_steps(settings, seed, steps),
        "game": variant.game.reference or name,
        "options": options,
        "league": {"opponents": [str(agent)], "past_selves": 0, "latest_share": 0, "every_seat": False},
        "evaluation.against": str(agent),
        "evaluation.select_against": [],
    }
    request = RunRequest.of(source, settings)._replace(name=f"exploit-{name}", evaluates=False)
    with trusting(trust):
        run = run_training(request, out, resume, on_progress)
        if not run.evaluation_file.exists():
            from .responses import finish_exploit

            with locked(run.folder):
                finish_exploit(Run(run.folder.absolute()), on_progress)
    return run
