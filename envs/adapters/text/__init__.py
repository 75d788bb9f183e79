"""Any game in words: typed moves, a seat's conversation, and the text environment."""

from .conversation import MAX_CHARS, RETRIES, Conversation, Message, check_limits
from .env import TextEnv
from .typed_moves import keys_of, move_typed
