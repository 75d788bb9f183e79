"""What a run tells its caller as it goes."""

from typing import NamedTuple

from .folder import Run


class Progress(NamedTuple):
    """What `on_progress` receives: once with `steps` at 0, and then after each update.

    Attributes:
        run: The run's files.
        steps: The learner's decisions so far.
        total_steps: The recipe's `steps`, rounded up to whole rollouts.
        win_rate: The share won of the latest 2,000 or so training games, or None until one has ended.
        selection_win_rate: At a checkpoint, which is then on disk, its win rate on the selection deals. Otherwise None.
        mean_return: The mean return of the same training games, if the game has its own `payoff`. Otherwise None.
        selection_return: Likewise, a checkpoint's mean return on the selection deals.

    Example:
        >>> from clockwork_rl import training
        >>> def show(progress):
        ...     if progress.selection_win_rate is not None:
        ...         print(f"Checkpoint at {progress.steps} of {progress.total_steps} steps")
        >>> settings = {"ppo.slots": 32, "ppo.n_steps": 32, "evaluation.checkpoints": 2, "evaluation.games": 100}
        >>> run = training.train("cabal", steps=4096, settings=settings, on_progress=show)
        Checkpoint at 2048 of 4096 steps
        Checkpoint at 4096 of 4096 steps
    """

    run: Run
    steps: int
    total_steps: int
    win_rate: float | None
    selection_win_rate: float | None
    mean_return: float | None = None
    selection_return: float | None = None
