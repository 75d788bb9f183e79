"""Records as chat transcripts, for fine-tuning."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from ...envs.adapters.text import MAX_CHARS, RETRIES, Conversation, Message, check_limits
from ...envs.core import Game
from ...envs.core.runtime import FORFEIT
from .export import Source, load_games
from .playback import Playback, RecordedGame, dealt


def record_chats(
    records: Source | Iterable[Source], game: str | Game | None = None, *, agent: str | None = None,
    max_chars: int = MAX_CHARS,
) -> list[dict[str, list[Message]]]:  # fmt: skip
    """Turn any agent's games into the conversations that a text agent would have had, for fine-tuning.

    Args:
        records: A record file, a folder of them or a `GameRecord`, or several of these.
        game: `file.py:name` or a `Game`, for records of your own game.
        agent: Keep only the seats of the player with this name, as the records have it. By default, everyone's.
        max_chars: As for `agents.TextAgent`. Each time that a conversation starts again, it is a new one here.

    Returns:
        A dict with `messages` for each conversation. A language model's replies are its own words, and any other
        player's are like `<move>3</move>`. Forced moves, unreadable replies and forfeits are left out.

    Raises:
        InputError: There are no records, `read_record` refuses one, or `agent` plays in none.

    Example:
        >>> import tempfile
        >>> from clockwork_rl import training
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = training.evaluate("cabal", "scripted", games=1, hours=5, record=folder)
        ...     [chat] = training.record_chats(folder)
        >>> [message["role"] for message in chat["messages"][:3]]
        ['system', 'user', 'assistant']
    """
    games, limits = load_games(records, game, agent), check_limits(RETRIES, max_chars)
    return [{"messages": messages} for one in games for messages in _conversations(one, agent, limits)]


def _conversations(game: RecordedGame, agent: str | None, limits: tuple[int, int]) -> Iterator[list[Message]]:
    Playback([game])  # which checks it
    (batch := dealt([game])).keep_log()
    seats = {seat: Conversation(seat, *limits, game.arrangement) for seat in range(game.variant.seats)}
    chats = defaultdict[int, list[list[Message]]](list)
    for number, action in enumerate(game.actions):
        seat = int(batch.to_act[0])
        if agent in (None, game.names[seat]) and action != FORFEIT and batch.masks[0].sum() > 1:
            (conversation := seats[seat]).look(batch, 0)
            asked, name = conversation.messages, game.variant.game.action_names[action]
            reply = conversation.reply_for(name, *game.replies.get(number, [])[-1:])
            conversation.hear(reply)
            if len(asked) == 2:  # the rules and one decision, so it has started again
                chats[seat].append(asked[:1])
            chats[seat][-1] += [asked[-1], {"role": "assistant", "content": reply}]
        batch.move(batch.all, np.array([action]))
    yield from (chat for seat in sorted(chats) for chat in chats[seat])
