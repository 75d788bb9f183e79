"""Air Pirates, by Todd Sanders: build an airship with dice, then fight with one die hidden."""

from pathlib import Path

from ..core import Game, guide_beside
from . import components, drawing, encoding, narration, rules, state, text, view, wording

game = Game(
    name="air-pirates",
    title="Air Pirates",
    summary="Two to four captains build airships with dice, then fight until one is left.",
    guide=guide_beside(__file__),
    state=state.AirPirates,
    actions=state.Action,
    observation=encoding.Observation,
    figures=encoding.Figures,
    options=components.AirPiratesOptions,
    components=components.Components,
    default_components=Path(__file__).with_name("components.toml"),
    kit=state.Kit,
    pack=components.pack,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    forfeit=rules.forfeit,
    redraw=rules.redraw,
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
    badge=narration.badge,
    open_actions=tuple(action for action in state.Action if not action.name.startswith("HIDE")),
)
