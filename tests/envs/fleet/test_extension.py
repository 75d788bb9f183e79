"""The line between a battle's rules and the campaign that extends them."""

import re

from clockwork_rl.envs.fleet.campaign.vocabulary import ACTION_NAMES, VERB_NAMES, CampaignAct, CampaignVerb
from clockwork_rl.envs.fleet.extension import FIRST_EXTRA_ACTION, MOST_EXTRA_ACTIONS, is_extra_question, is_hook
from clockwork_rl.envs.fleet.vocabulary import Verb, is_question
from helpers import ROOT

# Stored states hold each verb as its place in this list.
RELEASED_VERBS = """
    begin-round fleet-phase muster sort movement arrive actions strike hit wound seize latch permute timers blast scorch
    settle end-round interlude stranger-moves stranger-acts upkeep deploy hire appoint lodge orders order assign move
    close-in act deed aim defend shrug scuttle reroll mark escort run-stranger restart
"""


def test_the_verbs_keep_their_released_numbers():
    assert dict(enumerate(RELEASED_VERBS.split())) | {48: "pick-wreck", 49: "support", 50: "retry"} == VERB_NAMES
    assert len(Verb) + len(CampaignVerb) == len(VERB_NAMES)


def test_the_campaign_s_questions_and_actions_fit_the_room_left_for_them():
    assert [verb for verb in (*Verb, *CampaignVerb) if is_extra_question(verb)] == list(CampaignVerb)
    assert all(is_question(verb) for verb in CampaignVerb)
    assert not any(is_question(verb) for verb in Verb if is_hook(verb))
    assert list(CampaignAct) == list(range(FIRST_EXTRA_ACTION, len(ACTION_NAMES)))
    assert len(CampaignAct) <= MOST_EXTRA_ACTIONS


def test_a_battle_s_code_names_nothing_of_the_campaign():
    package = ROOT / "envs/fleet"
    paths = [path for path in package.rglob("*.py") if "campaign" not in path.relative_to(package).parts]
    paths.remove(package / "__init__.py")  # its docstring points to the campaign
    assert paths
    assert [path.name for path in paths if re.search("campaign|sidebar|escort", path.read_text(), re.I)] == []
