"""Fleet's campaign: four battles on living maps."""

from pathlib import Path

from ...core import Game
from . import components, drawing, encoding, kit, packing, rules, state, text, view, vocabulary, wording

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
    view=view.view,
    text=text.text,
    picture=drawing.picture,
    describe=wording.describe,
)
