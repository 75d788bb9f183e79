"""Clockworks, by Konoko: six players turn an arrow with their cards, and whoever it stops on is out."""

import dataclasses
from pathlib import Path

from ..core import Game, guide_beside
from . import arranging, components, drawing, encoding, narration, rules, state, text, view, wording

module = Game(
    name="clockworks",
    title="Clockworks",
    summary="Outlast the five opponents that a bomb's serial number seats.",
    guide=guide_beside(__file__),
    state=state.Clockworks,
    actions=state.Card,
    observation=encoding.Observation,
    figures=encoding.ModuleFigures,
    options=components.ModuleOptions,
    components=components.Components,
    default_components=Path(__file__).with_name("components.toml"),
    kit=state.Kit,
    pack=components.pack,
    setup=rules.setup,
    arrange=arranging.arrange,
    legal=rules.legal,
    apply=rules.apply_in_module,
    redraw=rules.redraw_in_module,
    observe=encoding.observe,
    measure=encoding.measure_module,
    view=view.view,
    faction=view.color_of,
    text=text.text,
    picture=drawing.picture,
    describe=wording.describe,
    words=narration.words,
    ending=narration.ending,
    question=wording.question,
    score_sheet=narration.score_sheet,
    badge=view.color_of,
    option_cards=wording.option_cards,
)

table = dataclasses.replace(
    module,
    name="clockworks-table",
    title="Clockworks, open table",
    summary="Six equal players choose cards at once; the last one standing wins.",
    simultaneous=True,
    arrangement=arranging.arrangement,
    figures=encoding.Figures,
    options=components.TableOptions,
    apply=rules.apply_at_table,
    forfeit=rules.forfeit_at_table,
    redraw=rules.redraw_at_table,
    measure=encoding.measure,
)
