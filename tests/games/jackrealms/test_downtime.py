"""Each rule of downtime, by name."""

import pytest

from tests.support.driver import Driver

WIN, LOSS = "--cards A,K --dealer 9,9", "--cards 9,9 --dealer A,K"


@pytest.fixture
def table():
    return Driver().given(
        "new T --game jackrealms",
        "add Pim --item torch",
        "add Quin --item knife",
        "countdown add Maze 8",
    )


@pytest.fixture
def lull(table):
    return table.given("downtime start")


def offered(table, who):
    with table.open() as campaign:
        return [each.label for each in campaign.game.offers(campaign.history().table(), who)]


def test_each_has_one_activity_in_a_round(lull):
    assert "no activity left" in lull.given("activity pim rest --point").refused(
        "activity pim heal"
    )
    assert "All activities are taken" in lull.when("activity quin rest --point")


def test_a_rest_is_exactly_one_thing_and_no_action(lull):
    assert "exactly one thing" in lull.refused("activity pim rest --point --chips")
    assert "does not go with rest" in lull.refused("activity pim rest treat --point")


def test_a_rests_chips_never_go_above_six(lull):
    assert "never go above 6" in lull.refused("activity pim rest --chips")


def test_a_rest_does_nothing_for_a_lost_limb(lull):
    assert "is lost" in lull.given("injure pim eyes 3").refused("activity pim rest --limb eyes")


@pytest.mark.parametrize(
    "words", ["heal", "scrounge", "scrounge --find bar", "plan", "project -p r"]
)
@pytest.mark.parametrize(("hand", "effort"), [(WIN, 6), (LOSS, 4)])
def test_a_won_activity_returns_the_bet_and_pays_no_effort(lull, words, hand, effort):
    lull.given("countdown add Raft 6 -k project", f"activity pim {words} --bet 2 {hand}")
    assert lull["Pim.effort"] == effort


@pytest.mark.parametrize(
    "words", ["heal", "scrounge", "scrounge --find bar", "plan", "project -p r"]
)
def test_a_lost_activity_gives_nothing(lull, words):
    before = lull.given("countdown add Raft 6 -k project")["Pim"]
    lull.given(f"activity pim {words} --bet 2 {LOSS}")
    assert (lull["Pim"], lull["countdowns.Raft.value"]) == (before | {"effort": 4}, 6)
    assert "no payout" in lull.refused("apply pim --stack maze")


def test_an_activity_names_its_action(lull):
    assert "bets 1 to heal (treat)" in lull.when(f"activity pim heal treat --bet 1 {WIN}")


@pytest.mark.parametrize("hand", ["", WIN])
def test_the_dealer_is_reminded_to_judge_the_means_to_heal(lull, hand):
    assert "has the means to treat" in lull.when(f"activity pim heal --bet 1 {hand}")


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
        assert "only once" in lull.refused(f"apply pim --give {names}")
    assert "only once" in lull.given("apply pim --give quin").refused("apply pim --give quin")
    assert "has 1 point" in lull.refused("apply pim --give rue,sol")
    lull.given(f"activity rue scrounge --find bar --bet 2 {WIN}", "apply rue --give quin")
    assert lull.given("apply pim --give rue")["Quin.scrounged"] == ["bar", "bar 2"]


def test_a_plan_wins_a_question_for_each_point_to_ask_and_perhaps_answer(lull):
    assert "2 questions to ask" in lull.when(f"activity pim plan --bet 2 {WIN}")
    assert "Pim asks: which way? The answer: left." in lull.when("ask pim which way? --answer left")
    assert "0 questions left" in lull.given("ask pim why?").refused("ask pim how?")


def test_questions_can_be_passed_to_teammates(lull):
    lull.given(f"activity pim plan --bet 3 {WIN}")
    assert {"Ask the dealer", "Pass one to Quin", "Take a chip off Maze"} <= set(
        offered(lull, "Pim")
    )
    assert "passes 2 questions to Quin" in lull.when("apply pim --give quin --give quin")
    assert "1 question left" in lull.refused("apply pim --give quin,quin")
    assert "already" in lull.refused("apply pim --give pim")
    lull.given("ask quin why?")
    assert (lull["Pim.questions"], lull["Quin.questions"]) == (1, 1)


def test_a_plan_takes_one_chip_and_its_questions_last_until_the_round_ends(lull):
    lull.given(f"activity pim plan --bet 3 {WIN}", "apply pim --stack maze --give quin")
    assert (lull["countdowns.Maze.value"], lull["Pim.questions"]) == (7, 2)
    assert "no payout" in lull.refused("apply pim --stack maze")
    assert "Pim's Questions 2 → 0" in lull.when("downtime end")


def test_a_plans_chip_cannot_lapse_unnoticed(lull):
    lull.given(f"activity pim plan --bet 1 {WIN}", "ask pim why?")
    assert "yet to take its chip" in lull.refused("downtime end")
    assert "Pim's plan takes no chip" in lull.when("downtime end --lapse")


def test_a_project_is_sized_by_the_dealer_and_can_be_worked_on_as_it_starts(lull):
    assert "up to 12" in lull.refused("activity pim project --bet 1")
    assert "6 chips if it is simple, and up to 12" in lull.when("countdown add Raft 2 -k project")
    assert "Raft reaches 0" in lull.when(f"activity pim project -p raft --bet 2 {WIN}")


def test_projects_and_obstacles_are_not_interchangeable(lull):
    lull.given("countdown add Raft 6 --kind project", "settings realm=dungeon")
    for line in ("action pim --bet 1 --stack raft", "downtime end --stack raft"):
        assert "Raft is a project" in lull.refused(line)
    assert "Maze is an obstacle" in lull.refused("activity pim project -p maze --bet 1")


def test_in_a_dungeon_the_dealer_is_reminded_that_the_team_has_to_be_safe(table):
    assert "safe" not in table.when("downtime start")
    table.given("downtime end", "settings realm=dungeon")
    assert "left the dungeon, or made a place in it safe" in table.when("downtime start")


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("rest --point", "one of four things"),
        (f"heal --bet 1 {WIN}", "one level off an injury"),
        ("heal --bet 1", "one level off an injury"),
        (f"scrounge --bet 1 {LOSS}", "readies one spent item"),
        (f"scrounge --find bar --bet 1 {WIN}", "to one playbook"),
        (f"plan --bet 1 {WIN}", "a question to ask"),
    ],
)
def test_an_audit_quotes_the_rule_of_the_activity(lull, words, rule):
    assert rule in " ".join(lull.given(f"activity pim {words}").json("audit 6")["rules"])


def test_recaps_tell_the_wounds_and_the_activities(table):
    table.given("session start", "injure pim eyes 2", "item spend pim torch", "spend pim effort")
    table.given("downtime start", "activity pim rest --limb eyes")
    table.given(f"activity quin scrounge --find bar --bet 1 {WIN}")
    for told in (table.when("replay --brief"), table.when("session end")):
        for words in ("eyes now broken", "eyes now scuffed", "Quin has a scrounged bar"):
            assert words in told
        assert "torch is spent" in told
        assert "spends 1 effort" not in told


@pytest.mark.parametrize(
    ("before", "words", "path", "value"),
    [
        ("spend pim effort 2", "--chips", "effort", 6),
        ("spend pim effort 5", "--chips", "effort", 4),
        ("gain pim effort 2", "--point", "effort", 9),
        ("injure pim eyes 2", "--limb eyes", "limbs.eyes", "scuffed"),
        ("item spend pim torch", "--item torch", "equipment.torch", "ready"),
    ],
)
def test_a_rest_gives_one_thing(lull, before, words, path, value):
    assert lull.given(before, f"activity pim rest {words}")[f"Pim.{path}"] == value
    assert "no activity left" in lull.refused("activity pim rest --point")


def test_only_the_jackrooms_limit_a_rest_to_starting_items(lull):
    assert "started with" in lull.given("item add pim chalk", "item spend pim chalk").refused(
        "activity pim rest --item chalk"
    )
    assert (
        lull.given("settings realm=dungeon", "activity pim rest --item chalk")[
            "Pim.equipment.chalk"
        ]
        == "ready"
    )


def test_a_healing_payout_is_applied_all_or_none_and_the_rest_lapses(lull):
    lull.given("injure quin eyes 3", f"activity pim heal --bet 3 {WIN}")
    assert "is lost" in lull.refused("activity quin rest --limb eyes")
    assert "is fresh" in lull.refused("apply pim --limb quin:eyes --limb ears")
    lull.given("apply pim --limb quin:eyes --limb q:ey")
    assert [lull[path] for path in ("Quin.limbs.eyes", "Pim.effort", "Pim.payout")] == [
        "scuffed",
        6,
        1,
    ]
    assert lull.given("downtime end")["Pim.payout"] == 0


def test_scrounging_readies_ones_own_items_first(lull):
    lull.given(
        "item spend pim torch", "item spend quin knife", f"activity pim scrounge --bet 2 {WIN}"
    )
    assert "their own torch" in lull.refused("apply pim --item quin:knife --item torch")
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
    assert "plan works" not in lull.when("apply pim --stack maze")
    assert "The plan works" in lull.when("downtime end")


def test_a_project_takes_a_chip_for_each_point(lull):
    lull.given("countdown add Raft 6 --kind project", f"activity pim project -p raft --bet 4 {WIN}")
    assert (lull["countdowns.Raft.value"], lull["Pim.effort"], lull["Pim.payout"]) == (2, 6, 0)


@pytest.mark.parametrize(("hands", "maze"), [((WIN, WIN), 7), ((WIN, LOSS), 8), ((LOSS, LOSS), 9)])
def test_in_a_dungeon_the_round_moves_a_stack(lull, hands, maze):
    lull.given(
        *(
            f"activity {who} heal --bet 1 {hand}"
            for who, hand in zip(("pim", "quin"), hands, strict=True)
        )
    )
    assert "only in a dungeon" in lull.refused("downtime end --stack maze")
    assert (
        lull.given("settings realm=dungeon", "downtime end --stack maze")["countdowns.Maze.value"]
        == maze
    )


def test_only_a_project_takes_its_stack_with_the_bet(lull):
    assert "ledger apply Pim --stack Maze" in lull.refused("activity pim plan --bet 1 --stack maze")
    lull.given("countdown add Raft 8 -k project", f"activity pim project --bet 3 -s raft {WIN}")
    assert lull["countdowns.Raft.value"] == 5


def test_a_lost_round_does_not_refill_a_stack_that_is_overcome(lull):
    lull.given("settings realm=dungeon", "countdown tick maze 8")
    lull.given(f"activity pim heal --bet 1 {LOSS}", "downtime end --stack maze")
    assert lull["countdowns.Maze.value"] == 0
