"""What a card is worth to a scripted Champion, in VP."""

from typing import Annotated

from ....envs.core import Record, rule
from ....envs.thunderstone.actions import GUILDS, KINDS, LEVELS, RANKS
from ....envs.thunderstone.components.kit import CLASSES, NONE, Kit
from ....envs.thunderstone.rules.conditions import has_tag
from ....envs.thunderstone.rules.village import STACKS, level_price, on_sale
from ....envs.thunderstone.state import Thunderstone
from ....envs.thunderstone.vocabulary import Tag, Verb, is_attack, is_gear

MOST_SKILL = 12


class Style(Record):
    """The first seven are what a card adds over a whole game, for each point of that kind."""

    attack: float
    light: float
    gold: float
    skill: float
    card_drawn: float
    xp_a_use: float
    thunderstone: float
    dilution: float  # what any card costs, by making the others come up less often
    arming: float  # how fast Weapons lose worth as they outnumber the Heroes who can carry them
    last_share: float  # of a card's use that is left for the Guardian
    wound: float
    gear: float
    treasure: float
    kill: float  # beyond its XP, since the rival then cannot have it
    haste: float  # for a kill, for each point of lead: it brings the end nearer
    village_early: float  # for any Village turn, at the start and at the end
    village_late: float
    gold_spent: float  # in an ability, for what it would have bought
    hope: float  # Attack expected from each card still to be drawn
    caution: float  # Attack expected to be lost to a Before Battle ability
    loyalty: float  # for each level of the Hero that it builds its deck around; it builds Legendaries too
    favour: Annotated[list[float], KINDS]  # what the sums above miss in each card
    ranks: Annotated[list[float], RANKS]  # beyond their VP
    guilds: Annotated[list[float], GUILDS]


class DeckAppraisal(Record):
    future: float  # the share of the game to come
    favourite: int  # that Hero's level 1
    weapons: int
    carriers: Annotated[list[int], MOST_SKILL + 1]  # Heroes owned with at least this Skill


@rule
def take_stock(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal) -> None:
    """Fill in `appraisal` for the seat to act."""
    player = s.players[s.to_act]
    by_keys = max(1 - s.keys / kit.keys_needed, 0.0)
    to_come = (by_keys + max(1 - (s.slain.count + player.turns / 2) / (6.5 * kit.keys_needed), 0.0)) / 2
    appraisal.future = 0.0 if s.last_round else style.last_share + (1 - style.last_share) * to_come
    pick = s.to_act  # made of what it knows that varies between games, but not within one
    for quest in range(len(kit.quests)):
        if player.dealt_quests[quest]:
            pick += quest
    appraisal.favourite = s.heroes[pick % CLASSES]
    for kind in range(len(kit.cards)):
        card, copies = kit.cards[kind], player.owned.of[kind]
        if copies and card.is_wielded and not has_tag(card, Tag.STARTER):
            appraisal.weapons += copies
        if copies and has_tag(card, Tag.HERO):
            for skill in range(min(card.values[Verb.SKILL], MOST_SKILL) + 1):
                appraisal.carriers[skill] += copies


@rule
def verb_worth(style: Style, verb: int) -> float:
    if is_attack(verb) or verb == Verb.BOOST_ATTACK:
        return style.attack
    if verb == Verb.GOLD:
        return style.gold
    if verb == Verb.LIGHT:
        return style.light
    if verb == Verb.SKILL or verb == Verb.BOOST_SKILL:
        return style.skill
    if verb == Verb.DRAW or verb == Verb.HP or verb == Verb.BORROW or verb == Verb.RECOVER:
        return style.card_drawn
    if verb == Verb.HEAL or verb == Verb.WARD or verb == Verb.IMMUNITY:
        return style.wound * style.xp_a_use * (2 if verb == Verb.IMMUNITY else 1)
    if verb == Verb.XP or verb == Verb.GAIN or verb == Verb.LEVEL_FREE or verb == Verb.TRADE:
        return style.xp_a_use
    return style.gear * style.xp_a_use if is_gear(verb) else 0.0


@rule
def usefulness(kit: Kit, style: Style, appraisal: DeckAppraisal, kind: int) -> float:
    """What a card adds to a deck over a whole game, less what it costs by diluting it."""
    card, use = kit.cards[kind], 0.0
    for verb in (Verb.PHYSICAL.value, Verb.MAGIC.value, Verb.LIGHT.value, Verb.SKILL.value):
        use += verb_worth(style, verb) * card.values[verb]
    for number in range(card.text.first, card.text.first + card.text.count):
        ability = kit.abilities[number]
        for index in range(ability.first_step, ability.first_step + ability.steps):
            step = kit.steps[index]
            amount = 1 if step.verb == Verb.TRADE else min(step.amount, 3)
            chance, multiple = 0.5 if ability.conditions else 1.0, 1.4 if step.per.count else 1.0
            use += verb_worth(style, step.verb) * amount * chance * multiple
    if card.is_wielded:
        needed = max(min(card.values[Verb.SKILL_NEEDED], MOST_SKILL), 0)
        carriers = appraisal.carriers[needed] + 0.3 * appraisal.carriers[max(needed - 2, 0)]
        use *= carriers / (carriers + style.arming * (1 + appraisal.weapons))
    use += style.thunderstone if has_tag(card, Tag.THUNDERSTONE) and kit.prestige else 0.0
    use += style.favour[kind] + (style.loyalty * card.level if 0 <= kind - appraisal.favourite < LEVELS else 0.0)
    return use + style.gold * card.values[Verb.GOLD] * appraisal.future - style.dilution


@rule
def worth(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal, kind: int) -> float:
    return kit.ranks[s.players[s.to_act].rank].card_vp[kind] + appraisal.future * usefulness(
        kit, style, appraisal, kind
    )


@rule
def best_buy(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal, gold: int) -> float:
    best = 0.0
    for stack in range(STACKS):
        kind = on_sale(s, kit, stack)
        if kind != NONE and kit.cards[kind].cost <= gold:
            best = max(best, worth(s, kit, style, appraisal, kind))
    return best


@rule
def rise(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal, kind: int) -> float:
    """What levelling a Hero adds, before its price."""
    best, is_adventurer = 0.0, kit.cards[kind].level == 0
    for stack in range(CLASSES if is_adventurer else 1):  # an Adventurer may become any of the four Heroes
        risen = s.heroes[stack] if is_adventurer else min(kind + 1, len(kit.cards) - 1)
        if s.supply.of[risen] > 0 and kit.cards[risen].level == kit.cards[kind].level + 1:
            best = max(best, worth(s, kit, style, appraisal, risen) - worth(s, kit, style, appraisal, kind))
    return best


@rule
def paid_rise(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal, kind: int) -> float:
    return rise(s, kit, style, appraisal, kind) - level_price(kit, kind)
