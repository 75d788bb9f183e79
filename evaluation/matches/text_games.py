"""Games with text agents in them. Replies are slow, so each game goes at its own pace, and none is asked for twice."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from os import PathLike

import numpy as np

from ...agents import Answer, KeptReplies, ReplyError, TextAgent
from ...envs.core.runtime import CALLER, StateBatch, ask_movers
from ...envs.support import user_path
from ..reports import USAGE_COLUMNS, Usage
from .entrant import Entrant

TEXT_GAMES = 100  # the default number of games
KEPT_REPLIES = "replies.jsonl"


def has_text_agent(entrants: Sequence[Entrant]) -> bool:
    return any(isinstance(entrant.agent, TextAgent) for entrant in entrants)


def usage_of(entrants: Sequence[Entrant], others: Sequence[Entrant] = ()) -> Usage:
    """Return the counts of each text agent. `others` sit in an evaluation's other seats, and may share a label."""
    totals = defaultdict[str, Counter[str]](Counter)
    for suffix, group in ("", entrants), (" (other seats)", others):
        for one in (one for one in group if one.usage):
            totals[one.label + suffix].update(one.usage)
    return {label: {key: counts[key] for key in USAGE_COLUMNS} for label, counts in totals.items()}


def ask_at_own_pace(
    batch: StateBatch, entrants: Sequence[Entrant], seating: np.ndarray, rng: np.random.Generator,
    on_reply: Callable[[int, list[str]], None], on_progress: Callable[[int], None] | None,
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:  # fmt: skip
    """Like `ask_movers`. Each game has a generator of its own, so the order in which replies come changes nothing."""
    talkers = {index: one.agent for index, one in enumerate(entrants) if isinstance(one.agent, TextAgent)}
    others, rngs = np.where(np.isin(seating, list(talkers)), CALLER, seating), rng.spawn(len(batch))
    at_once = sum(agent.concurrency for index, agent in talkers.items() if index in seating)
    names = [getattr(one.agent, "model_id", None) or one.label for one in entrants]
    ready, waiting = deque(batch.all.tolist()), dict[Future[Answer], tuple[int, int]]()

    def decide(mover: int, slots: np.ndarray) -> np.ndarray:
        return entrants[mover].decide(batch, slots, rngs[slots.item()])

    try:
        while ready or waiting:
            while ready and len(waiting) < at_once:
                yield from ask_movers(batch, np.array([slot := ready.popleft()]), others, decide)
                if not batch.over[slot]:
                    mover = int(seating[slot, batch.to_act[slot]])
                    table = [names[index] for index in seating[slot]]
                    waiting[talkers[mover].ask(batch, slot, entrants[mover].kept, table)] = mover, slot
                elif on_progress:
                    on_progress(int(batch.over.sum()))
            for future in wait(waiting, return_when=FIRST_COMPLETED).done:
                (mover, slot), answer = waiting.pop(future), future.result()
                on_reply(slot, entrants[mover].count(answer, batch, slot))
                yield mover, np.array([slot]), np.array([answer.action])
                ready.appendleft(slot)
    except ReplyError:
        wait(waiting)  # they are paid for
        raise
    finally:
        for future in waiting:
            future.cancel()


@contextmanager
def keeping_replies(out: str | PathLike[str] | None, entrants: Sequence[Entrant]) -> Iterator[None]:
    """Keep the text agents' replies in the folder `out`, whose lock the caller holds, and use those that it has."""
    if out is None or not has_text_agent(entrants):
        yield
        return
    kept = KeptReplies(path := user_path(out).absolute() / KEPT_REPLIES)
    for entrant in entrants:
        entrant.kept = kept
    try:
        yield
    except (ReplyError, KeyboardInterrupt) as error:
        error.add_note(f"The replies so far are in {path}. Repeat the command to resume.")
        raise
    kept.finish()
