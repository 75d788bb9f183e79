"""Version 0 of Thunderstone Quest, for what was stored under it."""

from ..thunderstone import game_v0

game = game_v0
