"""The Guardian's side of the game: its dice, the Village's defences, and the parties that fight it."""

from ...core import EVERYONE, below, blank, finish, lose_together, report, rule
from ..components.kit import GUARDIAN, MARKET, NONE
from ..rules.agenda import push_verb
from ..rules.dungeon import attack_on, earn_ranks, pay_reward, push_aftermath, report_battle, size_up
from ..rules.piles import add, take
from ..rules.tally import gold
from ..rules.village import TYPED_SLOTS
from ..state import WILDERNESS, Sums
from ..vocabulary import Verb
from .state import DAGGER, DEFEATS, LAIR, LOCATIONS, MARKETPLACE, SIDES, WOUND, Barricades, SiegeKit, Step, Threat


@rule
def threat_level(s: Barricades, kit: SiegeKit) -> int:
    return kit.first_threat + min(s.defeats, DEFEATS - 1) + 1


@rule
def threat_now(s: Barricades, kit: SiegeKit) -> Threat:
    return kit.threats[threat_level(s, kit) - 1]


@rule
def dice_each(s: Barricades, kit: SiegeKit) -> int:
    dice = 1
    for reached in range(kit.first_threat + 1, threat_level(s, kit)):
        dice += kit.threats[reached].dice
    return dice


@rule
def guardian_health(s: Barricades, kit: SiegeKit, defeats: int) -> int:
    """Its Health after so many defeats, beyond any on its card. Each Key takes some off, for every two players."""
    threat = kit.threats[kit.first_threat + min(defeats, DEFEATS - 1)]
    health = s.seats * (threat.finale_health if defeats >= DEFEATS - 1 else threat.health)
    return max(health - s.keys * kit.key_weakens * s.seats // 2, 1)


@rule
def is_ruined(s: Barricades, kit: SiegeKit, location: int) -> bool:
    return s.village[location].damage >= kit.walls


@rule
def strength_left(s: Barricades, kit: SiegeKit) -> int:
    """How many more attacks would ruin the whole Village."""
    strength = 0
    for location in range(LOCATIONS):
        strength += kit.walls - s.village[location].damage + s.village[location].barricades
    return strength


@rule
def _next_standing(s: Barricades, kit: SiegeKit, first: int) -> int:
    for step in range(LOCATIONS):
        if not is_ruined(s, kit, (first + step) % LOCATIONS):
            return (first + step) % LOCATIONS
    return NONE


@rule
def roll_guardian_dice(s: Barricades, kit: SiegeKit, seat: int) -> None:
    player = s.players[seat]
    for _ in range(dice_each(s, kit)):
        face = kit.faces[below(s.members[seat].guardian_dice, SIDES)]
        target = _next_standing(s, kit, face) if face < LOCATIONS else NONE
        report(EVERYONE, "{:seat} rolls a Guardian Die: {:face}.", seat, (face, target))
        if face < LOCATIONS:
            s.village[target].attacks += 1
        elif face == DAGGER and s.supply.of[kit.dagger] > 0:
            take(s.supply, kit.dagger)
            add(player.discards, kit.dagger, 1)
            add(player.owned, kit.dagger, 1)
        elif face == WOUND:
            player.wounds = min(player.wounds + 1, kit.most_wounds)


@rule
def can_build(s: Barricades, kit: SiegeKit) -> bool:
    return s.barricades_left > 0 and gold(s.table) >= kit.barricade_price


@rule
def build(s: Barricades, kit: SiegeKit, location: int) -> None:
    s.table.spent += kit.barricade_price
    s.barricades_left -= 1
    s.village[location].barricades += 1
    report(EVERYONE, "#build {1:seat} builds a barricade at the {0:place}.", location, s.table.seat)


@rule
def land_attacks(s: Barricades, kit: SiegeKit) -> None:
    """An attack breaks a barricade, or else leaves a damage chit. One on a ruin goes on to the next location."""
    for aimed in range(LOCATIONS):
        while s.village[aimed].attacks > 0 and not s.over:
            s.village[aimed].attacks -= 1
            _strike(s, kit, _next_standing(s, kit, aimed))


@rule
def _strike(s: Barricades, kit: SiegeKit, location: int) -> None:
    if s.village[location].barricades > 0:
        s.village[location].barricades -= 1
        report(EVERYONE, "#strike A barricade stops an attack on the {:place}, and breaks.", location)
        return
    s.village[location].damage += 1
    if is_ruined(s, kit, location):
        report(EVERYONE, "#strike An attack ruins the {:place}. Nobody can go there any more.", location)
    else:
        walls = kit.walls - s.village[location].damage
        report(EVERYONE, "#strike An attack leaves the {:place} with {:walls}.", location, walls)
    if location == MARKETPLACE and is_ruined(s, kit, location):
        report(EVERYONE, "Its last two stacks are no longer for sale.")
        for slot in range(TYPED_SLOTS, MARKET):
            s.market[slot] = NONE
    if _next_standing(s, kit, 0) == NONE:
        lose_together(s)


@rule
def judge(s: Barricades, kit: SiegeKit) -> None:
    """Decide one Champion's battle. Attack that falls short stays on the Monster, for the rest of the party."""
    t, foe = s.table, blank(Sums)
    size_up(s, kit, t, t.battle_room, foe)
    target = LAIR if t.foe == GUARDIAN else t.battle_room
    health = foe.values[Verb.HEALTH] + (guardian_health(s, kit, s.defeats) if target == LAIR else 0)
    attack, t.fought = attack_on(t, foe) + s.chits[target], True
    report_battle(t, foe, s.chits[target], health)
    if attack < health or foe.unbeatable:
        if kit.parties and target != WILDERNESS:
            s.chits[target], s.members[t.seat].party = attack, target
            if attack > 0 and s.seats > 1:
                report(EVERYONE, "The {} dealt stays on it until the round ends.", attack)
    else:
        earn_ranks(s, kit)
        push_verb(s, Step.VICTORY.value, target)
    push_aftermath(s, foe)


@rule
def celebrate(s: Barricades, kit: SiegeKit, target: int) -> None:
    """The whole party gets the XP. The other rewards go to the Champion who struck last."""
    t = s.table
    xp = kit.monsters[t.foe].xp + (threat_now(s, kit).xp if target == LAIR else kit.rooms[target].xp)
    s.chits[target] = 0
    for seat in range(s.seats):
        if s.members[seat].party == target:
            s.players[seat].xp += xp
            s.members[seat].party = NONE
            report(EVERYONE, "{:seat} was of the party, and also gains {} XP.", seat, xp)
    if target == LAIR:
        s.defeats, s.guardian_fled = s.defeats + 1, True
        if s.defeats == DEFEATS:
            finish(s)
            return
        report(EVERYONE, "That is defeat {} of {}. The Guardian flees until the next round.", s.defeats, DEFEATS)
        level, dice = threat_level(s, kit), dice_each(s, kit)
        report(EVERYONE, "The Threat Level rises to {:threat}, and everyone now rolls {:dice}.", level, dice)
    elif target != WILDERNESS:
        s.lairs[target].monster = NONE  # until the round ends
    pay_reward(s, kit, xp)
