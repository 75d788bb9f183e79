"""Fleet's campaign: four battles on living maps."""

from pathlib import Path

from ...core import Game
from . import components, encoding, kit, packing, presentation, rules, state, vocabulary

game = Game(
    name="fleet-campaign",
    title="Fleet campaign",
    summary="Four Fleet battles in a row, with Events, strangers, boarding, and gains and losses that last.",
    state=state.Campaign,
    actions=vocabulary.Action,
    observation=encoding.Observation,
    figures=encoding.Figures,
    options=components.CampaignOptions,
    components=components.CampaignComponents,
    default_components=Path(__file__).with_name("components.toml"),
    kit=kit.CampaignKit,
    pack=packing.pack,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    forfeit=rules.forfeit,
    observe=encoding.observe,
    measure=encoding.measure,
    view=presentation.view,
    text=presentation.text,
    picture=presentation.picture,
    describe=presentation.describe,
)
