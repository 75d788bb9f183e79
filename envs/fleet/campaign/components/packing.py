"""Packing the campaign's components and options into its kit."""

from ...components.packing import card_numbers, copy_fields, pack_battle, scenario_number
from ...hexes import QUADRANT_NAMES
from ...vocabulary import NONE, Landmark, Stat
from ..vocabulary import Branch, Conduct, Do, When
from .kit import CampaignKit, DeckCard
from .schema import CampaignComponents, CampaignOptions, CardEntry


def _pack_card(card: DeckCard, entry: CardEntry, units: dict[str, int]) -> None:
    for stat, needed in entry.task.items():
        card.stat, card.needed = Stat.number(stat), needed
    card.count = len(entry.all_effects)
    for index, (effect, given) in enumerate(zip(card.effects, entry.all_effects, strict=False)):
        copy_fields(effect, given, "amount rounds omnium percent risk")
        effect.when = When.number(given.when) if index < len(entry.effects) else When.TERRIBLE_DAY
        effect.do, effect.conduct, effect.card = (
            Do.number(given.do),
            Conduct.number(given.conduct),
            units.get(given.unit or "", 0),
        )
        effect.quadrant = QUADRANT_NAMES.index(given.quadrant) if given.quadrant else NONE
        effect.goal = Landmark.number(given.goal) if given.goal else NONE


def pack(kit: CampaignKit, options: CampaignOptions, components: CampaignComponents) -> None:
    pack_battle(kit.battle, options, components)
    units, story = card_numbers(components), options.scenario == "story"
    copy_fields(kit, components.campaign, "boarding_party better_by hazard_damage hazard_dc vip_percent")
    kit.chapter_count, kit.marine, kit.guard = options.battles, units["marine"], units["guard"]
    kit.sidebar = scenario_number(components, "sidebar")
    for chapter, entry in zip(kit.chapters, components.chapters, strict=True):
        names = (entry.scenario, entry.after_story_loss or entry.scenario) if story else (options.scenario,) * 2
        chapter.scenario, chapter.after_story_loss = (scenario_number(components, name) for name in names)
        chapter.threshold = entry.threshold
        copy_fields(chapter.terms[Branch.VICTORY], entry.victory, "omnium cap")
        copy_fields(chapter.terms[Branch.DEFEAT], entry.defeat, "omnium cap")
    for deck, entries in zip(kit.decks, components.decks.values(), strict=True):
        deck.count = len(entries)
        for card, entry in zip(deck.cards, entries, strict=False):
            _pack_card(card, entry, units)
