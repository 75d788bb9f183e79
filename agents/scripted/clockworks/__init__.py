"""The agents of the Clockworks module game."""

from ....envs.clockworks.components import ModuleOptions
from ....envs.core import InputError, Variant
from ....envs.core.runtime import Agent
from ...loading import Factory, shipped
from ..script import Script
from .detective import Method, deduce
from .lookahead import Caution, look_ahead
from .solver import play_perfectly


def scripted(_variant: Variant) -> Agent:
    return Script(look_ahead, Caution, special_price=0.15, repeats=0.65, persists=0.8)


def _solver(variant: Variant) -> Agent:
    if not variant.options.reveal:
        raise InputError("The solver needs the serial, which reveal=false hides. Use the detective.")
    return Script(play_perfectly)


def _by_reveal(known: str, hidden: str) -> Factory:
    return lambda variant: shipped(known if variant.options.reveal else hidden)(variant)


def _third_generation(variant: Variant) -> Agent:
    # The second generation's hidden network knows one table, and the third's is no better there.
    if variant.options == ModuleOptions(reveal=False):
        return shipped("clockworks-hidden-gen2")(variant)
    return _by_reveal("clockworks-gen3", "clockworks-hidden-gen3")(variant)


AGENTS = {
    "scripted": scripted,
    "solver": _solver,
    "detective": lambda _variant: Script(deduce, Method, serials=500, special_price=0.09),
}
PRETRAINED = [
    _by_reveal("clockworks", "clockworks-hidden"),
    _by_reveal("clockworks-gen2", "clockworks-hidden-gen2"),
    _third_generation,
]
