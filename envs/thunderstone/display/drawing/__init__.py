"""A Thunderstone view as a table of parts: the Dungeon and the Village, the cards, and each Champion's board."""
