"""Four battles in a row: branches, thresholds and the end (R35, R41 to R43)."""

from ....core import (
    EVERYONE,
    blank,
    copy_into,
    crown,
    is_in,
    knock_out,
    report,
    report_points,
    report_position,
    report_round,
    rule,
)
from ...rules.agenda import push
from ...rules.board import take_off
from ...rules.layout import draw_faction, lay_out, raise_fleet
from ...rules.scoring import CAP, score, standing
from ...rules.units import card_of, fielded, is_player
from ...state import Battle, Fortune
from ...vocabulary import NONE, SLOTS, STRANGERS, Status, berths_of
from ..components.kit import CampaignKit
from ..state import Campaign, Legacy, reach
from ..vocabulary import CHAPTERS, MAIN, SIDEBAR, Branch, CampaignVerb, Milestone, Step
from .decks import push_interlude_step
from .legacy import carry_fleet, hatch_nurseries, salvage_afterwards
from .sidebar import open_sidebar


@rule
def overall(legacy: Legacy) -> int:
    """Return a rank: the highest total wins, and a tie goes to the fewest Story Losses."""
    return 2 * CHAPTERS * legacy.total - legacy.story_losses


@rule
def end_campaign(s: Campaign) -> None:
    crown(s, (overall(s.legacies[0]), overall(s.legacies[1]), overall(s.legacies[2]), overall(s.legacies[3])))


@rule
def branch_of(s: Campaign, last: Battle, seat: int) -> Branch:
    """Return the branch that the seat takes into this battle.

    A Story Loss is a defeat (R35). Otherwise it is a victory to have come first, or to have taken a rival's Command
    unit. For the fourth battle only the totals count (R43).
    """
    fleet, ahead, final = last.fleets[seat], True, s.chapter == CHAPTERS - 1
    for rival in range(s.seats):
        if is_in(s, rival) and final:
            ahead = ahead and s.legacies[seat].total >= s.legacies[rival].total
        elif is_in(s, rival):
            ahead = ahead and standing(fleet) >= standing(last.fleets[rival])
    won = ahead if final else not fleet.story_lost and (ahead or fleet.slew_command != 0)
    return Branch.VICTORY if won else Branch.DEFEAT


@rule
def set_aside(b: Battle, spare: Battle) -> None:
    """Copy a battle into `spare`, which keeps its own random streams.

    The idle sidebar serves as the spare, because a copy on the stack compiles very slowly.
    """
    dice = blank(Fortune)
    copy_into(dice, spare.fortune)
    copy_into(spare, b)
    copy_into(spare.fortune, dice)


@rule
def open_chapter(s: Campaign, kit: CampaignKit, first: bool) -> None:
    """Lay out this chapter's battle, and raise each fleet with what it carries over from the last one."""
    b, last, chapter = s.battles[MAIN], s.battles[SIDEBAR], kit.chapters[s.chapter]
    set_aside(b, last)
    number = chapter.scenario
    for seat in range(s.seats):
        if last.fleets[seat].story_lost:
            number = chapter.after_story_loss
    if s.replay:
        number = last.scenario
    if number != chapter.scenario:
        reach(s, Milestone.STORY_LOSS_MAP, 1)
    lay_out(b, kit.battle, number, s.seats)
    report_round("#chapter {:chapter}.", (s.chapter, s.replay))
    report(EVERYONE, "#scene")
    for slot in range(SLOTS):
        s.has_boarded[slot] = False
    for seat in range(s.seats):
        legacy, fleet = s.legacies[seat], b.fleets[seat]
        if not is_in(s, seat):
            continue
        raise_fleet(b, kit.battle, seat, draw_faction(b, kit.battle, seat) if first else last.fleets[seat].faction)
        if not first:
            carry_fleet(s, last, b, kit.battle, seat)
        if not first and not s.replay:
            legacy.branch = branch_of(s, last, seat)
        legacy.recruit, legacy.terrible_days = NONE, 0
        fleet.omnium = last.fleets[seat].omnium if s.replay else fleet.omnium + chapter.terms[legacy.branch].omnium
        fleet.cap += chapter.terms[legacy.branch].cap
        if not first:
            report(EVERYONE, "{:legacy}", (s, seat, last.fleets[seat].omnium))
    s.scored = s.replay = False
    s.latest.deck = NONE


@rule
def record_battle(s: Campaign, b: Battle, kit: CampaignKit) -> None:
    """Add a finished battle to the totals, after its salvage and its Nurseries."""
    s.scored = True
    salvage_afterwards(s, b, kit.battle)
    hatch_nurseries(s, b)
    for seat in range(s.seats):
        legacy = s.legacies[seat]
        legacy.latest = score(b.fleets[seat])
        legacy.total += legacy.latest
        if b.fleets[seat].story_lost:
            legacy.story_losses += 1
    report_position(s, "{:result}", s)


@rule
def try_a_vip(s: Campaign, b: Battle, kit: CampaignKit) -> bool:
    """Open the trial of a VIP that joined a fleet during the battle (R41), and return whether there was one."""
    for slot in berths_of(STRANGERS):
        side = b.units[slot].owner
        allied = fielded(b, slot) and is_player(side) and not b.fleets[side].withdrawn
        if allied and card_of(b, kit.battle, slot).tags.vip:
            take_off(b, slot, Status.RETREATED)
            open_sidebar(s, kit, side, NONE, slot)
            return True
    return False


@rule
def farthest_behind(s: Campaign) -> int:
    last = NONE
    for seat in range(s.seats):
        if is_in(s, seat) and (last == NONE or s.legacies[seat].total < s.legacies[last].total):
            last = seat
    return last


@rule
def offer_restart(s: Campaign, b: Battle, kit: CampaignKit) -> None:
    """End a campaign in which every fleet has missed the threshold (R42).

    Once a campaign, the fleet farthest behind may first choose to have the battle fought again.
    """
    last = farthest_behind(s)
    reachable = s.legacies[last].total - s.legacies[last].latest + CAP >= kit.chapters[s.chapter].threshold
    b.over = False
    push_interlude_step(b, Step.GAME_OVER, NONE, NONE, 0)
    if reachable and not s.restarted:
        push(b, CampaignVerb.RESTART, last, NONE, NONE, 0)


@rule
def restart(s: Campaign, b: Battle) -> None:
    """Have the battle fought again. Its Percentage is struck out, but its losses and gains stand."""
    s.restarted = s.replay = b.over = True
    for seat in range(s.seats):
        struck = s.legacies[seat].latest
        s.legacies[seat].total -= struck
        if struck > 0:
            report_points(seat, -struck, "{:side} loses the {}% from this battle, which is fought again.", seat, struck)
    reach(s, Milestone.RESTARTED, 1)


@rule
def passes_check(s: Campaign, b: Battle, kit: CampaignKit) -> bool:
    """Knock out the fleets below the threshold, if any fleet met it (R42), and return whether the campaign goes on."""
    threshold, passed = kit.chapters[s.chapter].threshold, 0
    for seat in range(s.seats):
        if is_in(s, seat) and s.legacies[seat].total >= threshold:
            passed += 1
    reach(s, Milestone.THRESHOLD_MISSED, s.seats_in - passed)
    if passed == 0:
        report(EVERYONE, "No fleet has reached the threshold of {}%.", threshold)
        offer_restart(s, b, kit)
        return False
    while s.seats_in > passed:
        last = farthest_behind(s)
        report(EVERYONE, "{:side} is short of the threshold of {}%, and is out.", last, threshold)
        knock_out(s, last)
    if s.chapter + 1 == kit.chapter_count:
        end_campaign(s)
    return not s.over


@rule
def between_battles(s: Campaign, kit: CampaignKit) -> None:
    """Go on from a finished battle: score it, hold any trial, check the threshold, and open the next."""
    b = s.battles[MAIN]
    first = b.seats == 0
    if not first and not s.replay:
        if not s.scored:
            record_battle(s, b, kit)
        if try_a_vip(s, b, kit) or not passes_check(s, b, kit):
            return
        s.chapter += 1
    open_chapter(s, kit, first)
