"""Spending what a downtime activity won."""

from ledger.games.jackrealms.events.injuries import LimbImproved
from tests.games.jackrealms.support import WIN


def test_a_downtime_win_buys_healing_and_no_effort(story):
    story.given("injure quin eyes 2", "downtime start")
    story.when("activity pim heal --bet 1 --cards K,9 --dealer 9,9")
    assert story.table.characters["Pim"].effort == 6
    assert story.table.characters["Pim"].payout.points == 1
    story.refused("apply pim --limb quin:eyes --limb quin:eyes", "1 point")
    story.when("apply pim --limb quin:eyes")
    assert story.event(LimbImproved).who == "Quin"
    assert story.table.characters["Pim"].payout is None


def test_a_healer_may_treat_themselves_and_a_patient_keeps_their_own_activity(lull):
    lull.given("injure pim ears", "injure quin eyes", f"activity pim heal --bet 2 {WIN}")
    lull.given("apply pim --limb ears --limb quin:eyes", "activity quin rest --point")
    assert (lull["Pim.limbs.ears"], lull["Quin.limbs.eyes"]) == ("fresh", "fresh")


def test_one_can_scrounge_or_be_given_an_item_whose_name_one_has(lull):
    lull.given("item spend pim torch", "item add quin torch")
    lull.given(f"activity pim scrounge --find torch --bet 2 {WIN}", "apply pim --give quin")
    assert lull["Pim.equipment"] == {"torch": "spent", "torch 2": "ready"}
    assert lull["Quin.scrounged"] == ["torch 2"]
    assert lull.given("item spend pim torch")["Pim.equipment"] == {"torch": "spent"}


def test_a_find_goes_once_into_as_many_playbooks_as_it_paid(lull):
    lull.given("add Rue", "add Sol", f"activity pim scrounge --find bar --bet 3 {WIN}")
    for names in ("pim", "quin,quin"):
        assert "only once" in lull.refusal(f"apply pim --give {names}")
    assert "only once" in lull.given("apply pim --give quin").refusal("apply pim --give quin")
    assert "has 1 point" in lull.refusal("apply pim --give rue,sol")
    lull.given(f"activity rue scrounge --find bar --bet 2 {WIN}", "apply rue --give quin")
    assert lull.given("apply pim --give rue")["Quin.scrounged"] == ["bar", "bar 2"]


def test_a_plan_wins_a_question_for_each_point_to_ask_and_perhaps_answer(lull):
    assert "2 questions to ask" in lull.when(f"activity pim plan --bet 2 {WIN}").owed
    lull.when("ask pim which way? --answer left")
    assert "Pim asks: which way? The answer: left." in lull.told
    assert "0 questions left" in lull.given("ask pim why?").refusal("ask pim how?")


def test_questions_can_be_passed_to_teammates(lull):
    lull.given(f"activity pim plan --bet 3 {WIN}")
    assert {"Ask the dealer", "Pass one to Quin", "Take a chip off Maze"} <= set(lull.offers("Pim"))
    assert "passes 2 questions to Quin" in lull.when("apply pim --give quin --give quin").told
    assert "1 question left" in lull.refusal("apply pim --give quin,quin")
    assert "already" in lull.refusal("apply pim --give pim")
    lull.given("ask quin why?")
    assert (lull["Pim.questions"], lull["Quin.questions"]) == (1, 1)


def test_a_plans_chip_cannot_lapse_unnoticed(lull):
    lull.given(f"activity pim plan --bet 1 {WIN}", "ask pim why?")
    assert "yet to take its chip" in lull.refusal("downtime end")
    assert "Pim's plan takes no chip" in lull.when("downtime end --lapse").told


def test_a_healing_payout_is_applied_all_or_none_and_the_rest_lapses(lull):
    lull.given("injure quin eyes 3", f"activity pim heal --bet 3 {WIN}")
    assert "is lost" in lull.refusal("activity quin rest --limb eyes")
    assert "is fresh" in lull.refusal("apply pim --limb quin:eyes --limb ears")
    lull.given("apply pim --limb quin:eyes --limb q:ey")
    assert lull["Quin.limbs.eyes"] == "scuffed"
    assert lull["Pim.effort"] == 6
    assert lull["Pim.payout"] == 1
    assert lull.given("downtime end")["Pim.payout"] == 0


def test_scrounging_readies_ones_own_items_first(lull):
    lull.given(
        "item spend pim torch", "item spend quin knife", f"activity pim scrounge --bet 2 {WIN}"
    )
    assert "their own torch" in lull.refusal("apply pim --item quin:knife --item torch")
    assert lull.given("apply pim --item torch --item quin:knife")["Quin.equipment.knife"] == "ready"


def test_a_scrounged_item_is_gone_once_spent(lull):
    lull.given(
        f"activity pim scrounge --find bar --bet 2 {WIN}",
        "apply pim --give quin",
        "item spend quin bar",
    )
    assert ("bar" in lull["Pim.equipment"], "bar" in lull["Quin.equipment"]) == (True, False)


def test_a_plan_that_empties_a_stack_is_announced_at_the_rounds_end(lull):
    lull.given("countdown set maze 1", f"activity pim plan --bet 2 {WIN}")
    assert "plan works" not in lull.when("apply pim --stack maze").answer
    assert "The plan works" in lull.when("downtime end").told


def test_a_project_takes_a_chip_for_each_point(lull):
    lull.given("countdown add Raft 6 --kind project", f"activity pim project -p raft --bet 4 {WIN}")
    assert (lull["countdowns.Raft.value"], lull["Pim.effort"], lull["Pim.payout"]) == (2, 6, 0)
