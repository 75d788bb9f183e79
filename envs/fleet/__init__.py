"""Fleet: a d20 wargame on hexes. This is the Arena, a single battle; `campaign` builds on it."""

from pathlib import Path

from ..core import Game, guide_beside
from . import actions, state
from .components import kit, packing, schema
from .display import factions, narration, questions, scores, text, wording
from .display.drawing.battle import picture
from .display.view.battle import faction_of, view
from .encoding import encoder, figures, observation
from .rules import arena
from .vocabulary import Revision

game = Game(
    name="fleet",
    title="Fleet",
    summary="Two to four asymmetric fleets fight over objectives on a hex map, with d20 attacks.",
    guide=guide_beside(__file__),
    version=1,
    revision=Revision.CORRECTED.value,
    state=state.Arena,
    actions=actions.Action,
    observation=observation.Observation,
    overview=observation.Overview,
    figures=figures.Figures,
    options=schema.ArenaOptions,
    components=schema.Components,
    default_components=Path(__file__).with_name("components.toml"),
    kit=kit.Kit,
    pack=packing.pack,
    perfect_information=True,
    setup=arena.setup,
    legal=arena.legal,
    apply=arena.apply,
    forfeit=arena.forfeit,
    observe=encoder.observe,
    observe_overview=encoder.observe_overview,
    measure=figures.measure,
    view=view,
    faction=faction_of,
    text=text.text,
    picture=picture,
    describe=wording.describe,
    words=narration.words,
    ending=scores.ending,
    question=questions.question,
    score_sheet=scores.score_sheet,
    option_cards=factions.option_cards,
)
