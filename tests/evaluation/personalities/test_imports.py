import pytest

from clockwork_rl import agents, training
from helpers import python


@pytest.mark.slow
def test_the_generic_layers_import_no_game():
    done = python(
        "import re, sys, clockwork_rl.agents, clockwork_rl.training\n"
        "print([name for name in sys.modules if re.search('cabal|air_pirates|clockworks|thunderstone|fleet', name)])"
    )
    assert done.stdout == "[]\n"


@pytest.mark.parametrize("package", [agents, training])
def test_lazy_names_are_listed_and_found_like_any_other(package):
    assert set(package.__all__) <= set(dir(package))
    assert all(getattr(package, name) for name in package.__all__)
    assert not hasattr(package, "no_such_name")
