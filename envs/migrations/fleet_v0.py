"""Version 0 of Fleet and its campaign, for what was stored under them."""

from .. import fleet
from ..fleet import campaign as fleet_campaign

game, campaign = fleet.game_v0, fleet_campaign.game_v0
