"""Barricades: a co-operative game over Thunderstone's rules. It is a house design, and not AEG's rules."""

from pathlib import Path

from ...core import Game, guide_beside
from ..display.notes import option_cards
from ..display.view import guild_of
from . import components, encoding, rounds, state
from .display import drawing, narration, text, view, wording

game = Game(
    name="barricades",
    revision=1,
    title="Barricades (house rules)",
    summary="One to four Champions hold the Village together against the Guardian. A house design, not AEG's rules.",
    guide=guide_beside(__file__),
    cooperative=True,
    state=state.Barricades,
    actions=state.Action,
    observation=encoding.Observation,
    overview=encoding.Overview,
    figures=encoding.Figures,
    options=components.BarricadesOptions,
    components=components.BarricadesComponents,
    default_components=Path(__file__).with_name("components.toml"),
    kit=state.SiegeKit,
    pack=components.pack,
    setup=rounds.setup,
    legal=rounds.legal,
    apply=rounds.apply,
    redraw=rounds.redraw,
    observe=encoding.observe,
    observe_overview=encoding.observe_overview,
    measure=encoding.measure,
    view=view.view,
    faction=guild_of,
    text=text.text,
    picture=drawing.picture,
    describe=wording.describe,
    words=narration.words,
    ending=narration.ending,
    question=wording.question,
    score_sheet=narration.score_sheet,
    option_cards=option_cards,
    open_actions=tuple(state.Action),
)
