"""Thunderstone Quest: Clockwork Destiny, from AEG: build a deck in the Village, and spend it in the Dungeon."""

from dataclasses import replace
from pathlib import Path

from ..core import Game, guide_beside
from . import actions, state
from .components import kit, packing, schema
from .display import drawing, narration, text, view, wording
from .encoding import shared, whole
from .rules import flow, hidden, setup

game_v0 = Game(
    name="thunderstone",
    title="Thunderstone Quest",
    summary="Two to four Champions build decks, kill Monsters for Keys, and face the Guardian.",
    guide=guide_beside(__file__),
    state=state.Thunderstone,
    actions=actions.Action,
    observation=shared.Observation,
    figures=shared.Figures,
    options=schema.ThunderstoneOptions,
    components=schema.Components,
    default_components=Path(__file__).with_name("components.toml"),
    kit=kit.Kit,
    pack=packing.pack,
    setup=setup.setup,
    legal=flow.legal,
    apply=flow.apply,
    forfeit=flow.forfeit,
    redraw=hidden.redraw,
    observe=shared.observe,
    measure=shared.measure,
    view=view.view,
    faction=view.guild_of,
    text=text.text,
    picture=drawing.picture,
    describe=wording.describe,
    words=narration.words,
    ending=narration.ending,
    open_actions=wording.OPEN_ACTIONS,
)

game = replace(
    game_v0,
    version=1,
    revision=1,
    state=state.ThunderstoneV1,
    actions=actions.ActionV1,
    observation=whole.Observation,
    options=schema.ThunderstoneOptionsV1,
    components=schema.ComponentsV1,
    default_components=Path(__file__).with_name("components-v1.toml"),
    kit=kit.KitV1,
    observe=whole.observe,
    view=view.view_v1,
)
