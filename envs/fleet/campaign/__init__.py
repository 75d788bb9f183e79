"""Fleet's campaign: four battles on living maps."""

from dataclasses import replace
from pathlib import Path

from ...core import Game, guide_beside
from . import encoding, encoding_v1, state, vocabulary
from .components import kit, packing, schema
from .display import drawing, narration, text, view, wording
from .rules import flow

game_v0 = Game(
    name="fleet-campaign",
    title="Fleet campaign",
    summary="Four Fleet battles in a row, with Events, strangers, boarding, and gains and losses that last.",
    guide=guide_beside(__file__),
    state=state.Campaign,
    actions=vocabulary.Action,
    observation=encoding.Observation,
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
    measure=encoding.measure,
    view=view.view,
    faction=view.faction_of,
    text=text.text,
    picture=drawing.picture,
    describe=wording.describe,
    words=narration.words,
    ending=narration.ending,
)

game = replace(
    game_v0,
    version=1,
    revision=1,
    observation=encoding_v1.Observation,
    observe=encoding_v1.observe,
    components=schema.CampaignComponentsV1,
)
