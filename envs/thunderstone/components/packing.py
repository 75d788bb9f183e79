"""From the components file to the kit."""

from collections.abc import Sequence
from typing import Any

from ...core import InputError, blank
from ...support import choose_name
from ..rules.conditions import fits
from ..vocabulary import OPTIONAL, Tag, Verb, changes_player_value, is_gear_or_xp, removes_from_play
from .abilities import COUNTS, Effect, Power, Tally, bits, read_filter
from .entries import ATTACKS, Defences, Face
from .index import Dungeon, Index
from .kit import (
    GUARDIAN,
    NONE,
    RATION_BOOST,
    RATION_SKILL,
    Automation,
    Clause,
    Filter,
    Kit,
    Measure,
    Setup,
    Text,
)
from .schema import DRAWN, Components, ThunderstoneOptions

NO_BOUND = 10**6


def pack(kit: Kit, options: ThunderstoneOptions, components: Components) -> None:
    index, rules = components.index, components.rules
    texts = Texts(kit, index)
    kit.turns, kit.keys_needed, kit.prestige = options.turns, options.keys, options.prestige
    kit.gear_prices, kit.treasure_price = [rules.rations, rules.lantern, rules.potion], rules.treasure
    kit.most_wounds, kit.wounds_a_card = rules.most_wounds, rules.wounds_a_card
    choose_name("adventure", options.adventure, [*index.dungeons, *DRAWN])
    kit.setup = Setup[options.adventure.upper()] if options.adventure in DRAWN else Setup.LISTED
    if getattr(options, "hero_piles", False):
        kit.setup = Setup.EPIC_WITH_PILES
    for adventure in components.adventures:
        if adventure.name == options.adventure:
            kit.heroes = [index.heroes[name] for name in adventure.heroes]
            kit.market = [index.kinds[name] for name in adventure.market]
            kit.groups = [[group.name for group in components.groups].index(name) for name in adventure.groups]
    for kind in sorted(index.faces):
        _pack_card(kit, texts, index, kind)
    _pack_dungeon(kit, texts, components, index.dungeon(options.adventure))
    for number, quest in sorted(index.quests.items()):
        kit.has_quest[number], kit.quests[number].vp = options.side_quests, quest.vp
        kit.goal_timings |= quest.goal.timings
        texts.pack(kit.quests[number].goal, [quest.goal], is_goal=True)
        texts.pack(kit.quests[number].powers, quest.powers)
    for number, guild in sorted(index.guilds.items()):
        kit.has_guild[number] = options.guilds
        texts.pack(kit.guilds[number], guild.abilities)
    kit.deal_guilds = getattr(options, "deal_guilds", False)
    _pack_ranks(kit, texts, index, components)


def _pack_card(kit: Kit, texts: "Texts", index: Index, kind: int) -> None:
    card, face = kit.cards[kind], index.faces[kind]
    card.level, card.tags = index.levels.get(kind, 0), bits(index.keywords[kind], index.tags)
    is_hero = bool(card.tags & Tag.HERO)
    if "thunderstone" in index.names[kind]:
        card.tags |= Tag.THUNDERSTONE
    if card.level >= 2:
        card.tags |= Tag.VETERAN
    if is_hero and card.level == 0:
        card.tags |= Tag.LEVEL_0
    card.cost, card.copies, card.weapon_limit = NONE if face.cost is None else face.cost, face.copies, face.weapon_limit
    card.starter_copies, card.is_cache = getattr(face, "starts_with", 0), getattr(face, "one_use", False)
    card.is_wielded = not is_hero and (face.skill_needed is not None or bool(card.tags & Tag.WEAPON))
    card.is_boost = not is_hero and face.skill > 0
    _pack_values(card.values, face, Verb.PHYSICAL, Verb.SKILL_NEEDED)
    texts.pack(card.text, face.abilities)
    for strength, value in zip(kit.strengths, (face.physical + face.magic, face.gold, face.light), strict=True):
        strength.of[kind] = value


def _pack_values(values: Any, entry: Face | Defences, first: Verb, last: Verb) -> None:
    for verb in range(first, last + 1):
        values[verb] = getattr(entry, Verb(verb).name.lower()) or 0


def _pack_dungeon(kit: Kit, texts: "Texts", components: Components, dungeon: Dungeon) -> None:
    homes = [(NONE, 0, components.rat.keywords), (NONE, 4, getattr(dungeon.monsters[GUARDIAN], "keywords", ""))]
    for number, group in enumerate(components.groups):
        kit.group_levels[number] = group.level
        homes += [(number, group.level, group.keywords)] * len(group.monsters)
    for monster in kit.monsters:
        monster.group = NONE
    for (number, entry), (group, level, keywords) in zip(dungeon.monsters.items(), homes, strict=True):
        monster = kit.monsters[number]
        monster.group, monster.level, monster.tags = group, level, bits(keywords, components.index.tags)
        for clause, text in ((monster.immunity, entry.immune_to), (monster.requirement, entry.requires)):
            if text:
                texts.pack_clause(clause, text)
        monster.copies, monster.xp = getattr(entry, "copies", 0), entry.xp
        rolls = (effect for power in entry.abilities if power.when == "battle" for effect in power.effects)
        monster.dice = sum(effect.amount for effect in rolls if effect.verb == Verb.ROLL_HEALTH)
        _pack_values(monster.values, entry, Verb.HEALTH, Verb.DAMAGE)
        texts.pack(monster.text, entry.abilities)
    for room, entry in zip(kit.rooms[1:], dungeon.rooms, strict=True):
        room.light, room.xp, room.face_down = entry.light, entry.xp, entry.face_down
        _pack_values(room.values, entry, Verb.HEALTH, Verb.DAMAGE)
        texts.pack(room.text, entry.abilities)


def _pack_ranks(kit: Kit, texts: "Texts", index: Index, components: Components) -> None:
    """A Rank's VP replace those of the Ranks below."""
    for kind, face in index.faces.items():
        kit.ranks[0].card_vp[kind] = face.vp
    flat = each = 0
    for number, entry in enumerate(components.ranks, 1):
        rank = kit.ranks[number]
        flat, each = (entry.vp, entry.vp_per_rank) if entry.vp or entry.vp_per_rank else (flat, each)
        rank.price, rank.vp, rank.card_vp = entry.price, flat + each * number, kit.ranks[number - 1].card_vp
        texts.pack(rank.text, entry.abilities)
        if entry.card_vp is not None:
            texts.pack_filter(chosen := blank(Filter), entry.cards)
            for kind in index.faces:
                if fits(chosen, kind, kit.cards[kind].tags):
                    rank.card_vp[kind] = entry.card_vp


class Texts:
    """Fills the kit's tables of abilities and steps."""

    def __init__(self, kit: Kit, index: Index) -> None:
        self._kit, self._index, self._abilities, self._steps = kit, index, 0, RATION_BOOST + 1
        for step in kit.steps[: self._steps]:
            self.pack_filter(step.cards, "")
        kit.steps[RATION_BOOST].amount = RATION_SKILL

    def pack(self, text: Text, powers: Sequence[Power], is_goal: bool = False) -> None:
        text.first, text.count = self._abilities, len(powers)
        self._abilities += len(powers)
        abilities, steps = len(self._kit.abilities), len(self._kit.steps)
        if self._abilities > abilities or self._steps + sum(len(power.effects) for power in powers) > steps:
            raise InputError(f"The cards have more than {abilities} abilities or {steps} effects in all.")
        for ability, power in zip(self._kit.abilities[text.first :], powers, strict=False):
            text.timings |= power.timings
            ability.timings, ability.one_copy = power.timings, power.one_copy
            ability.automation = Automation.NEVER if is_goal else automation_of(power)
            ability.first_step, ability.steps, ability.conditions = self._steps, len(power.effects), len(power.needs)
            for condition, need in zip(ability.needs, power.needs, strict=False):
                self._pack_measure(condition.measure, need)
                condition.at_least, condition.below = need.least, need.below or NO_BOUND
            self._pack_steps(power, is_goal)

    def _pack_steps(self, power: Power, is_goal: bool) -> None:
        gains = [effect for effect in power.effects if not is_cost(power, effect)]
        for effect in power.effects:
            step = self._kit.steps[self._steps]
            self._steps += 1
            step.verb, step.amount, step.optional = effect.verb, effect.amount, effect.optional
            step.is_cost = is_cost(power, effect)
            alone = [one for one in gains if one.verb != Verb.TOP_DECK_GAINED] == [effect]
            step.is_needed = alone and effect.verb != Verb.TRADE and not is_goal
            self.pack_filter(step.cards, effect.cards, effect.card)
            self._pack_measure(step.per, effect.per)
            self._pack_measure(step.limit, effect.limit)

    def _pack_measure(self, measure: Measure, tally: Tally | None) -> None:
        if tally:
            measure.count = COUNTS[tally.count]
            self.pack_filter(measure.of, tally.of)

    def pack_clause(self, clause: Clause, text: str) -> None:
        clause.applies, clause.attack = True, ATTACKS.index(text) if text in ATTACKS else NONE
        self.pack_filter(clause.cards, text)

    def pack_filter(self, packed: Filter, text: str, card: str | None = None) -> None:
        packed.first, packed.second, packed.without = read_filter(text, self._index.tags)
        packed.kind = self._index.kinds[card] if card else NONE


def is_cost(power: Power, effect: Effect) -> bool:
    """In an ability that a player chooses to use, whatever is given up must be given up in full."""
    gives_up = removes_from_play(effect.verb) and not (effect.optional or effect.per or effect.limit)
    spends = effect.verb == Verb.PAY or (is_gear_or_xp(effect.verb) and effect.amount < 0)
    return bool(power.timings & OPTIONAL) and (gives_up or spends)


def _is_plain_gain(effect: Effect) -> bool:
    return effect.amount > 0 and (changes_player_value(effect.verb) or is_gear_or_xp(effect.verb))


def automation_of(power: Power) -> Automation:
    """When the rules use an ability unasked. They use only plain gains of values, Gear and XP, which never hurt."""
    if not power.effects or not all(map(_is_plain_gain, power.effects)):
        return Automation.NEVER
    return Automation.AT_THE_END if any(effect.per or effect.limit for effect in power.effects) else Automation.AT_ONCE
