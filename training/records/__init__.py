"""Single games: playing one move by move, keeping its record, and replaying that."""

from .export import record_arrays, write_arrays, write_gif
from .narration import legal_moves, narrate, numbered_caption, result_in_words
from .record import GameRecord, parse_record, read_record, record_files, replay
