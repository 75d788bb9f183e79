"""Fleet's campaign: four battles on living maps."""

from pathlib import Path

from ...core import Game, guide_beside
from ..display.factions import option_cards
from ..vocabulary import Revision
from . import encoding, state, vocabulary
from .components import kit, packing, schema
from .display import drawing, narration, phrases, text, view, wording
from .rules import flow

game = Game(
    name="fleet-campaign",
    title="Fleet campaign",
    summary="Four Fleet battles in a row, with Events, strangers, boarding, and gains and losses that last.",
    guide=guide_beside(__file__),
    version=1,
    revision=Revision.CORRECTED.value,
    state=state.Campaign,
    actions=vocabulary.Action,
    observation=encoding.Observation,
    overview=encoding.Overview,
    figures=encoding.Figures,
    options=schema.CampaignOptions,
    components=schema.CampaignComponents,
    default_components=Path(__file__).with_name("components.toml"),
    kit=kit.CampaignKit,
    pack=packing.pack,
    perfect_information=True,
    setup=flow.setup,
    legal=flow.legal,
    apply=flow.apply,
    forfeit=flow.forfeit,
    observe=encoding.observe,
    observe_overview=encoding.observe_overview,
    measure=encoding.measure,
    view=view.view,
    faction=view.faction_of,
    text=text.text,
    picture=drawing.picture,
    describe=wording.describe,
    words=narration.words,
    ending=narration.ending,
    question=phrases.question,
    score_sheet=narration.score_sheet,
    option_cards=option_cards,
)
