"""A function from chat messages to a reply, as an agent."""

import asyncio
import functools
import inspect
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from ...envs.adapters.text import MAX_CHARS, RETRIES, Conversation, Message, check_limits
from ...envs.core import InputError
from ...envs.core.runtime import StateBatch
from ...envs.support import Picklable, describe_error, whole_number
from .kept_replies import KeptReplies, Reply

MAX_CONCURRENCY = 1000


class ReplyError(InputError):
    """No reply could be had. That says nothing of how a model plays, so it stops the run and forfeits nothing."""


class Answer(NamedTuple):
    """An action, or FORFEIT, and every reply that it took."""

    action: int
    replies: list[Reply]


class TextAgent(Picklable):
    """An agent that plays through a language model, with one conversation for each game.

    Where only one move is legal, it is played without asking.

    Args:
        reply: A function, plain or async, from a list of `{"role": ..., "content": ...}` messages to a string. To
            have tokens counted, return `(text, prompt_tokens, completion_tokens)`. If it raises, the run stops.
        concurrency: How many games may wait for a reply at once. A plain function is then called on several threads.
        retries: The further tries after an unreadable or illegal reply, before the seat forfeits.
        max_chars: A conversation that would pass this many characters starts again, from the rules and the present
            decision. With 0, every decision is sent alone.
        name: What reports call it. By default the function's name.

    Raises:
        InputError: An argument cannot be used.

    Example:
        >>> from clockwork_rl import agents, training
        >>> first = agents.TextAgent(lambda messages: "The first will do. <move>1</move>", name="first")
        >>> training.evaluate("cabal", first, games=2, hours=5).usage["first"]["unreadable"]
        0
    """

    model_id: str | None = None  # if its replies depend on nothing else, so that those of a finished run still hold

    def __init__(
        self, reply: Callable[[list[Message]], Any], *, concurrency: int = 1, retries: int = RETRIES,
        max_chars: int = MAX_CHARS, name: str | None = None,
    ) -> None:  # fmt: skip
        if not callable(reply):
            raise InputError(f"reply must be a function from chat messages to a string, not {type(reply).__name__}.")
        self._reply, self.name = reply, name or getattr(reply, "__name__", type(reply).__name__)
        self.concurrency = whole_number("concurrency", concurrency, 1, MAX_CONCURRENCY)
        self._limits = check_limits(retries, max_chars)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_in_flight"}

    @functools.cached_property
    def _in_flight(self) -> asyncio.Semaphore:
        return asyncio.Semaphore(self.concurrency)

    def sit(self, batch: StateBatch, slots: np.ndarray, seats: np.ndarray) -> None:
        """The moves before its first one are told too."""
        conversations = self._conversations(batch)
        for key in zip(slots.tolist(), seats.tolist(), strict=True):
            conversations.pop(key, None)

    def choose(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        asked = [self.ask(batch, slot) for slot in slots.tolist()]
        try:
            return np.array([future.result().action for future in asked], np.int64)
        finally:
            for future in asked:
                future.cancel()

    def ask(self, batch: StateBatch, slot: int, kept: KeptReplies | None = None, table: Any = None) -> Future[Answer]:
        """Start asking for the move of the seat to act. In `kept`, a game is known by who is at its `table`."""
        if len(legal := batch.masks[slot].nonzero()[0]) == 1:
            (forced := Future[Answer]()).set_result(Answer(int(legal[0]), []))
            return forced
        conversations, seat, deal = self._conversations(batch), int(batch.to_act[slot]), int(batch.deals[slot])
        earlier_deal, conversation = conversations.get((slot, seat), (None, None))
        if not conversation or earlier_deal != deal or conversation.moves_seen > batch.keep_log().counts[slot]:
            conversations[slot, seat] = deal, (conversation := Conversation(seat, *self._limits))
        conversation.look(batch, slot)
        place = [table, deal, slot, seat, conversation.moves_seen]
        return asyncio.run_coroutine_threadsafe(self._answer(conversation, kept, place), _event_loop(os.getpid()))

    def _conversations(self, batch: StateBatch) -> dict[tuple[int, int], tuple[int, Conversation]]:
        """By slot and seat, each with its deal. The batch holds them, so one agent can play in many."""
        return batch.keep_log().kept_for(self, dict)

    async def _answer(self, conversation: Conversation, kept: KeptReplies | None, place: list[Any]) -> Answer:
        action, replies = None, []
        async with self._in_flight:
            while action is None:
                question = [*place, conversation.messages]
                if not (reply := kept and kept.take(question)):
                    reply = await self._call([dict(message) for message in conversation.messages])
                    if kept:
                        kept.add(question, reply, lasting=bool(self.model_id))
                replies.append(reply)
                action = conversation.hear(reply.text)
        return Answer(action, replies)

    async def _call(self, messages: list[Message]) -> Reply:
        def call() -> Any:
            try:
                return self._reply(messages)
            except StopIteration as error:  # asyncio cannot pass it on, and would wait for ever
                raise RuntimeError("StopIteration") from error

        try:
            given = await asyncio.to_thread(call)
            given = await given if inspect.isawaitable(given) else given
        except ReplyError:
            raise
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            raise ReplyError(f"{self.name} gave no reply. It raised {describe_error(error)}.") from error
        match (given, 0, 0) if isinstance(given, str) else given:
            case (str(text), int(prompt_tokens), int(completion_tokens)):
                return Reply(text.encode(errors="replace").decode(), prompt_tokens, completion_tokens)
        raise ReplyError(f"{self.name} must return the reply as a string, not {type(given).__name__}.")


@functools.cache
def _event_loop(_process: int) -> asyncio.AbstractEventLoop:
    """One for the whole process, since async clients stay bound to a loop. On its own thread, it suits notebooks."""
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(MAX_CONCURRENCY))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
