"""Each game's built-in agents. `loading.py` reads these names from the module that is named after the game:

- `AGENTS`: a factory for each name.
- `PRETRAINED`: a factory for each generation of `pretrained`, oldest first.
- `FAMILIES`: a factory for each kind of name that takes a member, such as `character:NAME`.
- `OPPONENT`: the usual opponent, where that is not `scripted`.
"""

from .script import Script, new_agent_seeds
