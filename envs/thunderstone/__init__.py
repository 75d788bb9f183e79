"""Thunderstone Quest: Clockwork Destiny, from AEG: build a deck in the Village, and spend it in the Dungeon."""

from pathlib import Path

from ..core import Game
from . import actions, components, drawing, encoding, hidden, kit, packing, rules, setup, state, text, view, wording

game = Game(
    name="thunderstone",
    title="Thunderstone Quest",
    summary="Two to four Champions build decks, kill Monsters for Keys, and face the Guardian.",
    state=state.Thunderstone,
    actions=actions.Action,
    observation=encoding.Observation,
    figures=encoding.Figures,
    options=components.ThunderstoneOptions,
    components=components.Components,
    default_components=Path(__file__).with_name("components.toml"),
    kit=kit.Kit,
    pack=packing.pack,
    setup=setup.setup,
    legal=rules.legal,
    apply=rules.apply,
    forfeit=rules.forfeit,
    redraw=hidden.redraw,
    observe=encoding.observe,
    measure=encoding.measure,
    view=view.view,
    text=text.text,
    picture=drawing.picture,
    describe=wording.describe,
    open_actions=wording.OPEN_ACTIONS,
)
