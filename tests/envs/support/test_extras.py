import shlex
import tomllib
from pathlib import Path

import pytest

from clockwork_rl.envs.support import InputError, require_extra

PROJECT = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize("extra", ["chat", "ray", "tune", "web"])
def test_a_missing_extra_gives_a_command_that_needs_no_checkout(extra):
    with pytest.raises(InputError, match=f"It needs more. Install the {extra} extra") as refused:
        require_extra(extra, "It needs more", "json", "no_such_module")
    assert shlex.split(str(refused.value).partition(": pip install ")[2]) == PROJECT["optional-dependencies"][extra]
