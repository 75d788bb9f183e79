"""Attacks: Strike Chance, damage and resistance."""

from ...core import EVERYONE, clear, report, roll, rule
from ..actions import Act
from ..components.kit import ASSAULT, SUPPORT, Kit, Weapon
from ..state import BORROWED, Battle, Unit
from ..vocabulary import NONE, STRANGERS, Damage, Faction, Feat, Revision, Stat, Verb
from .agenda import note, push_for
from .dice import check, luck_of, roll_dice, roll_many
from .factions import glimmelschlager, gnatus, hanakane, sein, tractatores
from .perks import BURN_DICE, RHEXIS_DAMAGE, invite_defence, may_retry, push_harm
from .units import card_of, fielded, vitae

DAMAGE_A_DR = 5  # R29
ALL_DR = 1000
MISS, HIT, CRITICAL = 0, 1, 2  # what an attack's damage is multiplied by


@rule
def strike_margin(b: Battle, kit: Kit, slot: int, target: int) -> int:
    """Return the attack's modifier: it hits if the d20 plus this is at least 0 (G4)."""
    unit, prey = b.units[slot], b.units[target]
    margin = unit.stats[Stat.PER] - 10 - prey.stats[Stat.YAR] + unit.misses
    margin += glimmelschlager.opportunity_bonus(kit.cards[unit.card], kit.cards[prey.card])
    margin += sein.GRUDGE_STRIKE * int(unit.grudges[prey.owner])
    margin += kit.house.vip_strike if unit.passenger != NONE else 0
    return margin + (gnatus.ATTACHED_STRIKE if unit.attached_to == target else 0)


@rule
def resistance(kit: Kit, unit: Unit, kind: int) -> int:
    """Return the unit's DR against a type of damage. During a Sequence, the Sequence's DR replaces it (R84)."""
    card = kit.cards[unit.card]
    if unit.stage > 0:
        return tractatores.SEQUENCE_DR[card.hull]
    return card.resistance[kind] + (unit.hardened if card.faction == Faction.SEIN else 0)


@rule
def resisted(kit: Kit, unit: Unit, damage: int, multiplier: int, kind: int, piercing: int) -> int:
    """Return the damage left after DR (R28, R29), doubled by a critical and halved for Tractatores (R85)."""
    stopped = DAMAGE_A_DR * max(resistance(kit, unit, kind) - piercing, 0)
    stopped *= multiplier if kit.revision >= Revision.REBALANCED else 1  # DR comes off before the doubling
    damage = max(multiplier * damage - stopped, 0)
    return damage // 2 if kit.cards[unit.card].family == Faction.TRACTATORES else damage


@rule
def soak(b: Battle, kit: Kit, target: int, damage: int, multiplier: int, kind: int, piercing: int) -> int:
    """Return what one hit takes off the target, after its modifiers, DR, the critical and halving (G22)."""
    damage = resisted(kit, b.units[target], damage - b.units[target].condition, multiplier, kind, piercing)
    return 0 if damage == 0 or hanakane.phases_out(b, kit, target) else damage


@rule
def inflict(b: Battle, kit: Kit, source: int, target: int, damage: int, kind: Damage, piercing: int) -> None:
    """Deal damage that needs no Strike Chance roll."""
    dealt = soak(b, kit, target, damage, HIT, kind.value, piercing)
    report(EVERYONE, "{:piece} is struck {:blow}.", target, (kit, b.units[target], damage, HIT, kind, piercing, dealt))
    if dealt > 0:
        push_harm(b, Verb.WOUND, source, target, dealt)


@rule
def dice_for(unit: Unit, weapon: Weapon) -> int:
    """Return a hit's number of dice: half without the stat that it needs (R7), and one more for each scar (R78)."""
    mastered = unit.stats[weapon.needed_stat] >= weapon.needed_value
    return (weapon.dice.count if mastered else weapon.dice.count // 2) + unit.scars


@rule
def hit_chance(b: Battle, kit: Kit, slot: int, target: int) -> float:
    return min(max(21 + strike_margin(b, kit, slot, target), 1), 19) / 20


@rule
def share_felt(kit: Kit, unit: Unit) -> float:
    """Return the share of hits that affect the unit. The rest pass through a Hanakane (R73)."""
    return kit.hanakane_percent / 100 if kit.cards[unit.card].faction == Faction.HANAKANE else 1.0


@rule
def average_hit(unit: Unit, weapon: Weapon) -> int:
    return dice_for(unit, weapon) * (weapon.dice.sides + 1) // 2 + weapon.dice.bonus + unit.damage_bonus


@rule
def share_of_a_hit(kit: Kit, unit: Unit, prey: Unit, weapon: Weapon) -> float:
    """Return the share of the defender's Vitae that an average hit takes, if it affects the defender at all."""
    damage = resisted(
        kit, prey, average_hit(unit, weapon) + sein.fury(kit, unit) // weapon.attacks, HIT, weapon.kind, 0
    )
    return min(damage / max(vitae(prey), 1), 1.0)


@rule
def count_luck(b: Battle, kit: Kit, slot: int, target: int, weapon: Weapon, harmed: bool) -> None:
    """Add to the figure `luck`: one attack's result less its chance, times the share of the prize at stake."""
    unit, prey = b.units[slot], b.units[target]
    stake = card_of(b, kit, target).prize * share_of_a_hit(kit, unit, prey, weapon)
    luck = stake * ((1.0 if harmed else 0.0) - hit_chance(b, kit, slot, target) * share_felt(kit, prey))
    b.fleets[unit.owner].luck += luck
    b.fleets[prey.owner].luck -= luck


@rule
def fire(b: Battle, kit: Kit, slot: int, target: int, arm: int) -> None:
    """Begin an attack. Its cooldown, Pips and ammunition are paid even if the target dodges."""
    unit = b.units[slot]
    weapon, b.attack.weapon = kit.weapons[unit.weapons[arm]], unit.weapons[arm]
    unit.cooldowns[arm] = weapon.cooldown + 1
    if arm == BORROWED or unit.owner == STRANGERS:  # otherwise the move has said as much
        report(EVERYONE, "{:unit} attacks {:unit} with {:weapon}.", (b, slot), (b, target), (b.attack.weapon, arm))
    report(EVERYONE, "#attack", slot, target, unit.hex, b.units[target].hex)
    if arm != BORROWED:
        unit.pips -= weapon.pips
        if weapon.ammunition > 0:
            unit.ammunition[arm] -= 1
    if weapon.sochair:
        note(b, Feat.SOCHAIR)
    if glimmelschlager.opportunity_bonus(kit.cards[unit.card], card_of(b, kit, target)) > 0:
        note(b, Feat.OPPORTUNITY_STRIKE)
    push_for(b, Verb.STRIKE, slot, target, 0)
    invite_defence(b, slot, target)


@rule
def force_of(d20: int, margin: int, sure_critical: bool) -> int:
    """Return the damage multiplier for a Strike Chance roll. A natural 20 is a critical, and a 1 misses (G5)."""
    if sure_critical or d20 == 20:
        return CRITICAL
    return HIT if d20 > 1 and d20 + margin >= 0 else MISS


@rule
def conclude_attack(b: Battle, kit: Kit, slot: int, target: int, misses: int) -> None:
    """Feed a Hanakane's chain (R75) and harden a Sein (R76), once the attack's rolls can no longer be cancelled."""
    hanakane.chain_forms(b, kit, slot, misses)
    sein.harden(b, kit, target, slot)


@rule
def strike(b: Battle, kit: Kit, slot: int, target: int) -> None:
    """Roll the weapon's attacks, and then one for each Assault and Support mercenary aboard (R120)."""
    if not fielded(b, slot) or not fielded(b, target):
        return
    unit, attack, luck = b.units[slot], b.attack, luck_of(b, kit, slot)
    margin, fury = strike_margin(b, kit, slot, target), sein.fury(kit, unit)
    attacks = kit.weapons[attack.weapon].attacks
    piercing = gnatus.ATTACHED_PIERCING if unit.attached_to == target else 0
    total = misses = 0
    for number in range(attacks + int(unit.assault) + int(unit.support)):
        own, helper = number < attacks, ASSAULT if number < attacks + unit.assault else SUPPORT
        weapon = kit.weapons[attack.weapon if own else kit.cards[helper].weapons[0]]
        d20, sure, gunner = roll(luck.strikes, 20), own and attack.critical != 0, NONE if own else helper
        multiplier = force_of(d20, margin, sure)
        damage = 0
        if multiplier != MISS:
            extra_dice = 1 if own and attack.extra_die else 0
            rolled = roll_many(luck.damage, dice_for(unit, weapon) + extra_dice, weapon.dice.sides)
            rolled += weapon.dice.bonus + (unit.damage_bonus if own else 0) + fury
            pierced = ALL_DR if own and attack.rhexis_die else piercing
            damage = soak(b, kit, target, rolled, multiplier, weapon.kind, pierced)
            total += damage
            blow = kit, b.units[target], rolled, multiplier, weapon.kind, pierced, damage
            report(
                EVERYONE, "{:gunner} {:roll} hits {:piece} {:blow}.", (slot, gunner), (d20, margin, sure), target, blow
            )
            if fury > 0:  # only the first hit gets it
                note(b, Feat.SEIN_FURY)
                fury = 0
        else:
            misses += own
            report(EVERYONE, "{:gunner} {:roll} misses {:piece}.", (slot, gunner), (d20, margin, sure), target)
        if own and not attack.critical:
            count_luck(b, kit, slot, target, weapon, damage > 0)
    if attack.rhexis_die and misses < attacks:
        extra = soak(b, kit, target, RHEXIS_DAMAGE, HIT, Damage.UNIVERSAL.value, piercing)
        total += extra
        report(EVERYONE, "Interposing Rhexis adds {} damage.", extra)
    may_cancel = misses == attacks and total == 0 and may_retry(b, kit, slot)
    if not may_cancel or kit.revision < Revision.CORRECTED:
        conclude_attack(b, kit, slot, target, misses)
    if may_cancel:
        push_for(b, Verb.RETRY, slot, target, Act.FIRE_1.value)
    elif misses == attacks:
        clear(attack)  # only the weapon's own hits burn or jam
    if total > 0:
        push_harm(b, Verb.HIT if misses < attacks else Verb.WOUND, slot, target, total)


@rule
def leave_marks(b: Battle, kit: Kit, slot: int, target: int) -> None:
    """Apply what a hit does besides damage: burning (R14) and jamming (R122)."""
    prey = b.units[target]
    if b.attack.rhexis_die:
        prey.burn_die, prey.burned_by = b.attack.rhexis_die, slot
        prey.burning = roll(luck_of(b, kit, slot).damage, prey.burn_die)
        report(EVERYONE, "{:piece} will burn for {:rounds}.", target, prey.burning)
    if kit.weapons[b.attack.weapon].jams and card_of(b, kit, target).tags.narghile:
        prey.jammed, b.stale = kit.house.jam_rounds + 1, True
        note(b, Feat.NARGHILE_JAMMED)
        report(EVERYONE, "{:piece}'s Narghile is jammed, so its fleet's mercenaries stop work.", target)


@rule
def burn(b: Battle, kit: Kit, slot: int) -> None:
    unit = b.units[slot]
    unit.burning -= 1
    report(EVERYONE, "{:piece} burns.", slot)
    damage = roll_many(luck_of(b, kit, slot).tables, BURN_DICE, unit.burn_die)
    inflict(b, kit, unit.burned_by, slot, damage, Damage.VENAM, 0)


@rule
def scorch(b: Battle, kit: Kit, caster: int, target: int) -> None:
    """Roll a Sequence's damage against one friend or foe. A saving throw halves it (R3, R83)."""
    marker = b.units[caster].marker
    sequence = kit.sequences[marker.sequence]
    damage = max(roll_dice(luck_of(b, kit, caster).damage, sequence.dice) + marker.damage, 0)
    report(EVERYONE, "{:unit} is caught in it for {} damage, which a check can halve.", (b, target), damage)
    report(EVERYONE, "#attack", caster, target, b.units[caster].hex, b.units[target].hex)
    saved = check(b, kit, target, sequence.save, marker.dc)
    inflict(b, kit, caster, target, damage // 2 if saved else damage, Damage.REDACTED, 0)
    if b.units[caster].owner != b.units[target].owner:
        sein.harden(b, kit, target, caster)
