"""Single games: playing one move by move, keeping its record, and replaying that."""

from .animation import write_gif
from .chats import record_chats
from .export import record_arrays, write_arrays, write_lines
from .match import PERSON, Match
from .narration import legal_moves, move_in_words, narrate, result_in_words
from .record import GameRecord, parse_record, read_record, record_files, replay
