"""Clockwork Cabal, a solo game by Todd Sanders: find six parts in a city laid as you walk it."""

from pathlib import Path

from ..core import Game, guide_beside
from . import components, drawing, encoding, narration, rules, state, text, view, wording

game = Game(
    name="cabal",
    title="Clockwork Cabal",
    summary="Find the six parts of the Antikytheria before time or health runs out.",
    guide=guide_beside(__file__),
    state=state.Cabal,
    actions=state.Action,
    observation=encoding.Observation,
    figures=encoding.Figures,
    options=components.CabalOptions,
    components=components.Components,
    default_components=Path(__file__).with_name("components.toml"),
    kit=state.Kit,
    pack=components.pack,
    perfect_information=True,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    observe=encoding.observe,
    measure=encoding.measure,
    view=view.view,
    text=text.text,
    picture=drawing.picture,
    describe=wording.describe,
    words=narration.words,
    ending=narration.ending,
    question=wording.question,
    score_sheet=narration.score_sheet,
)
