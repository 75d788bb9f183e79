"""Fleet: a d20 wargame on hexes. This is the Arena; `campaign` builds on it."""

from pathlib import Path

from ..core import Game
from . import (
    actions,
    components,
    drawing,
    encoding,
    figures,
    kit,
    observation,
    packing,
    rules,
    state,
    text,
    view,
    wording,
)

game = Game(
    name="fleet",
    title="Fleet",
    summary="Two to four asymmetric fleets fight over objectives on a hex map, with d20 attacks.",
    state=state.Arena,
    actions=actions.Action,
    observation=observation.Observation,
    figures=figures.Figures,
    options=components.ArenaOptions,
    components=components.Components,
    default_components=Path(__file__).with_name("components.toml"),
    kit=kit.Kit,
    pack=packing.pack,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    forfeit=rules.forfeit,
    observe=encoding.observe,
    measure=figures.measure,
    view=view.view,
    text=text.text,
    picture=drawing.picture,
    describe=wording.describe,
)
