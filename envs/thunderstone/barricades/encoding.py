"""What a Champion observes: all of Thunderstone's observation, the siege, and the team's hands."""

from typing import Annotated, Any

from ...core import Bounds, ByteFeatures, Features, blank, rule, top
from ...core.jit import int64
from ..actions import KINDS, ROOMS, Act
from ..components.kit import GUARDIAN, MAX_PLAYERS, NONE, RATION_SKILL, RATIONS
from ..encoding import observation
from ..encoding.summary import COUNT, GAP, PLACES, clamp, counted
from ..rules.conditions import has_tag
from ..rules.dungeon import attack_on
from ..rules.tally import gold, is_loose, preview
from ..state import MAX_TOPS, PlayArea, Sums
from ..vocabulary import Tag, Verb
from . import siege
from .state import DEFEATS, LAIR, LOCATIONS, Barricades, SiegeKit, Step


class Defence(ByteFeatures):
    walls: Annotated[int, COUNT, "Walls left at each place; 0 for a ruin"]
    barricades: Annotated[int, COUNT, "Barricades there"]
    attacks: Annotated[int, COUNT, "Attacks that will land on it as this round ends"]


class Teammate(ByteFeatures):
    place: Annotated[list[bool], PLACES, "Where each player has chosen to go this round, ordered as `place`"]
    has_acted: Annotated[bool, "Its turn is over"]
    party: Annotated[int, COUNT, "The room that it has fought in without winning, or 7 for the Guardian's Lair"]
    attack: Annotated[
        int, COUNT, "Its Attack on the Guardian, with the Weapons that its Heroes' total Skill could carry"
    ]
    gold: Annotated[int, COUNT, "Gold on its cards"]


class OpenHand(ByteFeatures):
    cards: Annotated[list[int], KINDS, COUNT, "By card: in each player's hand"]
    deck_top: Annotated[list[int], MAX_TOPS, GAP, "The codes of the cards that it put on its deck"]


class Overview(observation.Overview):
    own_question: Annotated[list[bool], 2, "The question is where to go; it is whether to build a barricade"]
    defeats: Annotated[list[bool], DEFEATS, "Defeats of the Guardian: at least 1, 2, 3, 4"]
    dice: Annotated[int, COUNT, "Guardian Dice that each player rolls"]
    health: Annotated[list[int], 2, COUNT, "The Guardian's Health now, and in the finale"]
    margins: Annotated[list[int], 2, GAP, "The Attack that the team can still reach this round, minus each `health`"]
    in_reach: Annotated[bool, "The first of those margins is at least 0"]
    guardian_fled: Annotated[bool, "The Guardian has been defeated this round"]
    chits: Annotated[list[int], LAIR + 1, COUNT, "Attack dealt this round in each room, and in the Lair"]
    strength: Annotated[int, COUNT, "Attacks that would ruin the whole Village"]
    barricades_left: Annotated[int, COUNT, "Barricades in the supply"]
    village: Annotated[list[Defence], LOCATIONS]
    team: Annotated[list[Teammate], MAX_PLAYERS]


class Observation(Overview):
    details: observation.Details
    threat: Annotated[int, COUNT, "The Threat Level"]
    rounds: Annotated[int, COUNT, "This round's number"]
    hands: Annotated[list[OpenHand], MAX_PLAYERS]


class Figures(Features):
    defeats: Annotated[int, Bounds(0, DEFEATS), "Defeats of the Guardian"]
    rounds: Annotated[int, Bounds(0, 999), "Rounds"]
    strength: Annotated[int, Bounds(0, 999), "Attacks that the Village could still take"]
    might: Annotated[float, Bounds(0, 999), "Printed Attack in six of the team's cards, Starters apart"]
    keys: Annotated[int, Bounds(0, 9), "Keys found"]
    kills: Annotated[int, Bounds(0, 999), "Monsters killed"]
    rank: Annotated[int, Bounds(0, 9), "Savant Rank"]


@rule
def measure(s: Barricades, kit: SiegeKit, seat: int, figures: Figures) -> None:
    figures.defeats, figures.rounds, figures.strength = s.defeats, s.rounds, siege.strength_left(s, kit)
    figures.keys, figures.kills, figures.rank = s.keys, s.slain.count, s.players[seat].rank
    for other in range(s.seats):
        owned, attack = s.players[other].owned, 0
        for kind in range(KINDS):
            if owned.of[kind] > 0 and not has_tag(kit.cards[kind], Tag.STARTER):
                attack += int64(kit.strengths[0].of[kind]) * int64(owned.of[kind])
        figures.might += 6 * attack / max(owned.count, 6) / s.seats


@rule
def attack_on_guardian(kit: SiegeKit, t: PlayArea, rations: int) -> int:
    """What a player could work out: the Attack of `t`, with each loose Weapon that its pooled Skill could carry."""
    foe, skill, arms = blank(Sums), RATION_SKILL * rations, 0
    for verb in (Verb.ARMOR.value, Verb.MAGIC_RESISTANCE.value):
        foe.values[verb] = kit.monsters[GUARDIAN].values[verb]
    foe.values[Verb.STARTER_PROOF] = 1
    for index in range(t.count):
        if t.cards[index].present and t.cards[index].holder == NONE:
            skill += t.cards[index].spare_skill
    for index in range(t.count - 1, -1, -1):
        card = t.cards[index]
        if is_loose(kit, t, index) and not has_tag(card, Tag.STARTER) and card.values[Verb.SKILL_NEEDED] <= skill:
            skill -= card.values[Verb.SKILL_NEEDED]
            arms += int64(card.values[Verb.PHYSICAL]) + card.values[Verb.MAGIC]
    return attack_on(t, foe) + arms


@rule
def _show_teammate(s: Barricades, kit: SiegeKit, seat: int, shown: Teammate) -> None:
    member, player, t = s.members[seat], s.players[seat], s.table
    if t.seat != seat or not t.revealed:
        t = blank(PlayArea)
        preview(s, kit, t, seat)
    if member.place != 0:
        shown.place[member.place - Act.DUNGEON.value] = True
    shown.has_acted, shown.party, shown.gold = member.has_acted, max(member.party, 0), counted(gold(t))
    shown.attack = counted(attack_on_guardian(kit, t, player.gear[RATIONS]))


@rule
def observe(s: Barricades, kit: SiegeKit, seat: int, o: Any) -> None:
    observe_overview(s, kit, seat, o)
    observation.show_details(s, kit, seat, o.details)
    o.threat, o.rounds = siege.threat_level(s, kit), s.rounds
    for step in range(s.seats):
        player = s.players[(seat + step) % s.seats]
        observation.copy_counts(o.hands[step].cards, player.hand)
        observation.show_deck_top(player, o.hands[step].deck_top)


@rule
def observe_overview(s: Barricades, kit: SiegeKit, seat: int, o: Any) -> None:
    observation.observe_overview(s, kit, seat, o)
    if not s.over:
        o.own_question[0], o.own_question[1] = top(s).verb == Step.CHOOSE_PLACE, top(s).verb == Step.BUILD
    attack = s.chits[LAIR]
    for step in range(s.seats):
        member = s.members[(seat + step) % s.seats]
        _show_teammate(s, kit, (seat + step) % s.seats, o.team[step])
        if not member.has_acted and member.party == NONE and (member.place == 0 or member.place == Act.GUARDIAN):
            attack += o.team[step].attack
    for number, defeats in enumerate((s.defeats, DEFEATS - 1)):
        health = siege.guardian_health(s, kit, defeats)
        o.health[number], o.margins[number] = counted(health), clamp(attack - health, -127, 127)
    for defeats in range(DEFEATS):
        o.defeats[defeats] = s.defeats > defeats
    for target in range(ROOMS + 1):
        o.chits[target] = counted(s.chits[target])
    for location in range(LOCATIONS):
        there, shown = s.village[location], o.village[location]
        shown.walls, shown.barricades, shown.attacks = (
            counted(kit.walls - there.damage),
            there.barricades,
            there.attacks,
        )
    o.in_reach, o.guardian_fled, o.dice = o.margins[0] >= 0, s.guardian_fled, siege.dice_each(s, kit)
    o.strength, o.barricades_left = counted(siege.strength_left(s, kit)), s.barricades_left
