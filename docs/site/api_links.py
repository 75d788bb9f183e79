"""Makes a public name in a docstring, such as `load_agent`, a link to its entry."""

import re
from typing import Any

from clockwork_rl import agents, envs, training
from clockwork_rl.envs import core, testing

# A plain lower-case name, such as `train` or `draw`, may just as well be a method, an argument or a command.
TARGETS = {
    spelling: f"{package.__name__}.{name}"
    for package in (core, testing, envs, agents, training)
    for name in package.__all__
    for spelling in [
        f"{package.__name__.rpartition('.')[2]}.{name}",
        *[name] * (not (name.isalpha() and name.islower())),
    ]
}
NAME = re.compile(rf"(?<!`)`({'|'.join(map(re.escape, TARGETS))})(\(\))?`")


def link_names(_app: Any, _kind: str, _name: str, _thing: object, _options: object, lines: list[str]) -> None:
    lines[:] = [NAME.sub(lambda match: f":py:obj:`{match[0][1:-1]} <{TARGETS[match[1]]}>`", line) for line in lines]


def setup(app: Any) -> None:
    app.connect("autodoc-process-docstring", link_names)
