"""Which generator writes what: whole pages, and blocks between `<!-- KIND:NAME -->` and `<!-- /KIND -->`."""

import re

from . import commands, fleet_cards, game_text, recipe_keys, thunderstone_cards

CARD_LISTS = {"games/thunderstone-cards.md": thunderstone_cards.page, "games/fleet-cards.md": fleet_cards.page}
BLOCKS = {
    "observation": game_text.observation_table,
    "guide": game_text.guide,
    "prompt": game_text.prompt,
    "command": commands.reference,
    "keys": recipe_keys.reference,
}
BLOCK = re.compile(rf"(<!-- ({'|'.join(BLOCKS)}):([\w.-]+) -->\n).*?(<!-- /\2 -->)", re.DOTALL)


def with_blocks(page: str) -> str:
    return BLOCK.sub(lambda match: match[1] + BLOCKS[match[2]](match[3]) + match[4], page)
