"""Fleet: a d20 wargame on hexes. This is the Arena; `campaign` builds on it."""

from pathlib import Path

from ..core import Game
from . import actions, components, drawing, encoding, kit, packing, rules, state, text, view, wording

game = Game(
    name="fleet",
    title="Fleet",
    summary="Two to four asymmetric fleets fight over objectives on a hex map, with d20 attacks.",
    state=state.Arena,
    actions=actions.Action,
    observation=encoding.Observation,
    figures=encoding.Figures,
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
    measure=encoding.measure,
    view=view.view,
    text=text.text,
    picture=drawing.picture,
    describe=wording.describe,
)
