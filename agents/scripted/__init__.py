"""Each game's own scripted agents. A module here exports AGENTS: factories by name.

OPPONENT names the usual opponent, where that is not `scripted`.
"""

from .script import Script, new_agent_seeds
