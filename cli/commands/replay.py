"""`clockwork replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..arguments import value_of
from ..terminal import print_events, print_position, print_score_sheet, printable

if TYPE_CHECKING:
    from ...training import GameRecord


def replay(
    records: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Game records, or folders of them.")],
    gif: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one game as an animated GIF.")] = None,
    arrays: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every move as NumPy arrays (.npz).")
    ] = None,
    chat: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the games as chat transcripts (.jsonl).")
    ] = None,
    max_chars: Annotated[
        str | None,
        typer.Option(metavar="N", help="With --chat, the most characters in one conversation. [default: 32000]"),
    ] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --arrays or --chat, write only this player's moves.")
    ] = None,
    seat: Annotated[
        str | None,
        typer.Option(metavar="N", help="Show the game as this seat saw it. [default: the seat that the record names]"),
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="file.py:name", help="Your own game, if the records are of it.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a different file of that name.")] = False,
) -> None:
    """Show recorded games, or export them.

    Each record is first checked by playing its moves again.

    Example: clockwork replay games --arrays moves.npz
    """
    from ... import training
    from ...envs import find_game
    from ...envs.render import plural
    from ...envs.support import InputError, user_path, whole_number
    from ...evaluation.records import record_files, write_arrays, write_gif, write_lines

    own_game = find_game(game) if game else None  # first, since its file may change the working directory
    files = record_files(records)
    if gif and len(files) > 1:
        raise InputError(f"A GIF shows one record, not {len(files)}.")
    if (arrays or chat) and (gif or seat is not None):
        flag = "--arrays" if arrays else "--chat"
        raise InputError(f"{flag} goes with neither --seat nor --gif. To keep one player's moves, add --agent NAME.")
    if agent is not None and not (arrays or chat):
        raise InputError("--agent picks the moves to write. Add --arrays FILE or --chat FILE. For a view, use --seat.")
    if (max_chars is not None and not chat) or (chat and arrays):
        raise InputError("--max-chars needs --chat FILE, and that does not go with --arrays.")
    if {user_path(out).resolve() for out in (gif, arrays, chat) if out} & {file.resolve() for file in files}:
        raise InputError("That would overwrite a record. Name another file.")
    if arrays:
        write_arrays(user_path(arrays), made := training.record_arrays(files, own_game, agent=agent), overwrite)
        print(f"Wrote {len(made['actions']):,} moves from {plural(len(files), 'record')} to {arrays}")
    if chat:
        limit = {} if max_chars is None else {"max_chars": value_of(max_chars)}
        write_lines(user_path(chat), chats := training.record_chats(files, own_game, agent=agent, **limit), overwrite)
        print(f"Wrote {plural(len(chats), 'conversation')} from {plural(len(files), 'record')} to {chat}")
    if arrays or chat:
        return
    for file in files:
        record = training.read_record(file, own_game)
        viewer = record.seat if seat is None else whole_number("The seat", value_of(seat), 0, len(record.agents) - 1)
        if gif:
            write_gif(user_path(gif), record, viewer, overwrite)
            print(f"Wrote {gif}")
        else:
            _print_game(record, viewer)


def _print_game(record: "GameRecord", seat: int) -> None:
    from ...envs.core.runtime import events_of, known_to
    from ...envs.render import score_sheet_of, shown_view
    from ...evaluation.records import narrate, result_in_words

    match, names, so_far = record.match, record.match.seat_names, []
    for number, (batch, action) in enumerate(zip(match.history(), match.actions, strict=False)):
        if batch.to_act[0] == seat:
            print_position(match.variant.text(shown_view(batch, seat, names)))
        print(printable(f"{number + 1}. {narrate(match, batch, number, seat)}"))
        if match.over or batch.to_act[0] == seat:
            print_events(f"> {line}" for reply in match.replies.get(number, ()) for line in reply.splitlines() or [""])
        so_far += (events := events_of(batch, [action]))
        print_events(known_to(seat, events, names))
    print_position(match.variant.text(shown_view(match.batch, seat, names)))
    if match.over:
        print_score_sheet(score_sheet_of(match.batch, so_far, names))
    print(printable(result_in_words(match)))
