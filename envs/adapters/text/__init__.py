"""Any game in words: typed moves, a seat's conversation, and the text environment."""

from .typed_moves import keys_of, move_typed
