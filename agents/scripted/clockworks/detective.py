"""The detective: it plays the safest card over serials drawn from its posterior."""

from typing import Any

from ....envs.clockworks.deduction import Evidence, draw_fitting_serial, gather_evidence
from ....envs.clockworks.personalities import choose_for_opponents
from ....envs.clockworks.state import YOU, Clockworks, Kit
from ....envs.core import Record, Stream, blank, rule
from .lookahead import RoundRisks, add_risks, safest


class Method(Record):
    serials: int  # drawn for each decision
    special_price: float  # the risk that the special card must save, unless this is the last round


@rule
def deduce(s: Clockworks, kit: Kit, style: Method, mask: Any, agent_rng: Stream) -> int:
    evidence, risks = blank(Evidence), blank(RoundRisks)
    gather_evidence(s, kit, evidence)
    for _ in range(style.serials):
        draw_fitting_serial(evidence, kit, agent_rng)
        choose_for_opponents(s.board, kit, evidence.characters, risks.cards)
        add_risks(s.board, kit, YOU, risks, 1 / style.serials)
    is_last_round = s.board.players_left == 2
    return safest(risks, mask, 0.0 if is_last_round else style.special_price)
