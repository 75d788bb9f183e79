"""Thunderstone Quest: Clockwork Destiny, from AEG: build a deck in the Village, and spend it in the Dungeon."""

from pathlib import Path

from ..core import Game, guide_beside
from . import actions, state
from .components import kit, packing, schema
from .display import narration, notes, scores, text, view, wording
from .display.drawing import table
from .encoding import observation
from .rules import flow, hidden, setup

game = Game(
    name="thunderstone",
    version=1,
    revision=1,
    title="Thunderstone Quest",
    summary="Two to four Champions build decks, kill Monsters for Keys, and face the Guardian.",
    guide=guide_beside(__file__),
    state=state.Thunderstone,
    actions=actions.Action,
    observation=observation.Observation,
    overview=observation.Overview,
    figures=observation.Figures,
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
    observe=observation.observe,
    observe_overview=observation.observe_overview,
    measure=observation.measure,
    view=view.view,
    faction=view.guild_of,
    text=text.text,
    picture=table.picture,
    describe=wording.describe,
    words=narration.words,
    ending=scores.ending,
    question=wording.question,
    score_sheet=scores.score_sheet,
    option_cards=notes.option_cards,
    open_actions=wording.OPEN_ACTIONS,
)
