"""Version 0 of Fleet and its campaign, for what was stored under them: revision 0, and a smaller observation."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar

from .. import fleet
from ..core import ByteFeatures, Record, RecordClass, fields_of, rule
from ..fleet import campaign as fleet_campaign
from ..fleet.campaign import encoding
from ..fleet.campaign.components import schema
from ..fleet.components.kit import Kit
from ..fleet.encoding import encoder, observation
from ..fleet.state import Arena

COMPONENTS = Path(__file__).with_suffix(".toml")

# The observation and its pieces had today's fields, up to and including these.
LAST_FIELDS = {
    observation.Observation: "mercenary_hosted",
    observation.Piece: "guards",
    encoding.Observation: "reinforcements",
    encoding.Piece: "unexplored",
}


def _cut_short(record: type[Record], name: str) -> Any:
    hints = {}
    for field, kind, shape, notes in fields_of(record):
        hints[field] = Annotated[(_cut_short(kind, "Piece") if kind in LAST_FIELDS else kind, *shape, *notes)]
        if field == LAST_FIELDS[record]:
            break
    return RecordClass(name, (ByteFeatures,), {"__annotations__": hints, "__module__": __name__})


Observation = _cut_short(observation.Observation, "Observation")
CampaignObservation = _cut_short(encoding.Observation, "CampaignObservation")


class CampaignComponents(schema.CampaignComponents):
    arena_file: ClassVar[Path] = COMPONENTS


@rule
def observe(s: Arena, kit: Kit, seat: int, seen: Any) -> None:
    encoder.see_basics(s.battle, kit, seat, seen)


game = replace(
    fleet.game,
    version=0,
    revision=0,
    observation=Observation,
    observe=observe,
    default_components=COMPONENTS,
)
campaign = replace(
    fleet_campaign.game,
    version=0,
    revision=0,
    observation=CampaignObservation,
    observe=encoding.see_basics,
    components=CampaignComponents,
)
