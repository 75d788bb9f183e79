"""Makes a public name in a docstring, such as `load_agent`, a link, and reports a docstring that Sphinx misread."""

import re
from typing import Any

from sphinx.util import logging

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


def refuse_false_types(_app: Any, _kind: str, name: str, _thing: object, _options: object, lines: list[str]) -> None:
    if any(line.startswith((":rtype:", ":type:")) for line in lines):
        logging.getLogger(__name__).warning(f"{name}: the words before a colon were taken for a type. Leave it out.")


def setup(app: Any) -> None:
    app.connect("autodoc-process-docstring", refuse_false_types)
    app.connect("autodoc-process-docstring", link_names)
