import pytest

from ledger.games.daggerheart.events.rolls import Rolled
from ledger.games.daggerheart.events.tracks import FearGained, HopeGained, HopeSpent, StressCleared


@pytest.mark.parametrize(
    ("words", "total", "outcome"),
    [
        ("agility --vs 15 --dice 9,4", 15, "success-hope"),
        ("agility --vs 16 --dice 9,4", 15, "failure-hope"),
        ("--vs 13 --dice 4,9", 13, "success-fear"),
        ("--vs 14 --dice 4,9", 13, "failure-fear"),
        ("--vs 30 --dice 1,1", 2, "critical"),
        ("--dice 5,4", 9, "hope"),
        ("--dice 4,5 --mod -2", 7, "fear"),
        ("--adv --dice 5,3,6", 14, "hope"),
        ("--dis --dice 5,3,6", 2, "hope"),
        ("--adv --dis --dice 5,3", 8, "hope"),
        ("--adv --helper bram --dice 5,3,2,4", 12, "hope"),
        ("--adv --helper bram --dice 5,3,6,4", 14, "hope"),
        ("--dis --helper bram --dice 5,3,2,4", 10, "hope"),
        ("--adv --dis --helper bram --dice 5,3,4", 12, "hope"),
        ("-x sail --dice 5,3", 10, "hope"),
        ("--reaction --vs 9 --dice 4,5", 9, "success"),
        ("--reaction --vs 10 --dice 5,4", 9, "failure"),
        ("--reaction --vs 10 --dice 2,2", 4, "critical"),
        ("--hope-die d20 --dice 19,3", 22, "hope"),
        ("--bonus d6 --dice 5,3,4", 12, "hope"),
        ("--as hope --vs 5 --dice 3,5", 8, "success-hope"),
        ("--as fear --dice 3,3", 6, "critical"),
        ("agi 9,4", 15, "hope"),
        ("9 4 agi +1", 16, "hope"),
        ("agi 17f -v 17", 17, "success-fear"),
        ("17H -v 18", 17, "failure-hope"),
        ("crit -v 30", None, "critical"),
        ("12 -r -v 12", 12, "success"),
    ],
)
def test_a_roll_adds_up_and_comes_out(table, words, total, outcome):
    answer = table.json(f"roll mira {words}")
    assert (answer["total"], answer["outcome"]) == (total, outcome)


def test_a_roll_with_hope_gives_the_roller_hope(table):
    said = table.when("roll mira agility --vs 14 --dice 9,4")
    assert said == (
        "#5 Mira rolls Agility: Hope 9 + Fear 4 + 2 = 15 against 14. Success with Hope. "
        "Mira's Hope 2 → 3"
    )


def test_a_roll_with_fear_gives_the_gm_fear(table):
    table.when("roll bram 4,9")
    table.then(Rolled("Bram", "fear", 13, (4, 9)), FearGained(1))


def test_a_critical_gives_hope_and_clears_a_stress(table):
    table.given("mark bram stress 2").when("roll bram 4,4")
    table.then(
        Rolled("Bram", "critical", 8, (4, 4)), HopeGained(1, who="Bram"), StressCleared("Bram", 1)
    )


def test_a_reaction_gives_nothing_and_ticks_nothing(table):
    table.given("mark bram stress", "countdown add Torch 3 --kind standard").when(
        "roll bram 4,4 -r"
    )
    table.then(Rolled("Bram", "critical", 8, (4, 4), reaction=True))


def test_an_experience_is_paid_for_before_the_roll_gives_hope(table):
    table.given("gain mira hope 4").when("roll mira -x sailor 9,4")
    table.then(
        HopeSpent("Mira", 1),
        Rolled("Mira", "hope", 15, (9, 4), (("Sailor", 2),)),
        HopeGained(1, who="Mira"),
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("roll mira --dice 13,2", "cannot show 13"),
        ("roll mira --dice 0,2", "cannot show 0"),
        ("roll mira --dice 5", "takes 2 dice"),
        ("roll mira --adv --dice 5,3", "d6 for advantage"),
        ("roll mira 17h --dice 5,3", "rolls no dice"),
        ("roll mira 5,3 --dice 5,3", "given twice"),
        ("roll mira 17", "with Hope or Fear"),
        ("roll mira luck", "no trait called 'luck'"),
        ("roll mira --helper mira", "named twice"),
        ("roll mira -r --helper bram", "cannot be helped"),
        ("roll bram -x sailor", "no Experience"),
    ],
)
def test_an_impossible_roll_is_refused(table, line, cause):
    assert cause in table.refused(line)


def test_help_needs_hope(table):
    assert "sync Bram hope" in table.given("spend bram hope 2").refused("roll mira --helper bram")


def test_a_reroll_takes_back_the_first_result_and_keeps_the_other_dice(table):
    table.given("roll mira --dis 5,8,4", "note thinks", "mark mira stress")
    assert table.json("reroll hope --dice 9")["total"] == 13
    assert (table["fear"], table["Mira.hope.value"], table["Mira.stress.marked"]) == (2, 3, 1)
    assert "Hope 5 + Fear 8" in table.when("audit 5")
    assert "rerolled by #8" in table.when("log")


def test_what_was_paid_since_a_rerolled_roll_stays_paid(table):
    table.given("roll mira 9,4", "spend mira hope 3", "reroll both 2,7")
    assert (table["Mira.hope.value"], table["fear"]) == (0, 3)
    assert "forgiven" in table.when("audit 6")


def test_a_reroll_is_only_for_the_latest_roll(table):
    assert "#6" in table.given("roll mira 9,4", "gain fear").refused("reroll hope")
    assert "not one roll of the Duality Dice" in table.given("roll mira 17h").refused("reroll hope")


def test_a_tag_team_costs_three_hope_and_pays_both(table):
    table.given("gain mira hope", "countdown add Torch 3 --kind standard", "tag-team mira bram")
    table.given("roll mira 2,9 -v 12", "roll bram 9,4 -v 12", "keep bram")
    assert [table[path] for path in ("Mira.hope.value", "Bram.hope.value", "fear")] == [1, 3, 2]
    assert table["countdowns.Torch.value"] == 2


def test_a_tag_team_kept_with_fear_gives_fear_for_each(table):
    table.given("gain mira hope", "tag-team mira bram", "roll mira 2,9")
    assert "Bram must roll" in table.refused("keep mira")
    assert table.given("roll bram 9,4", "keep mira")["fear"] == 4


def test_a_player_starts_one_tag_team_a_session(table):
    table.given(
        "set mira --player Sam", "set bram --player sam", "sync mira hope=6", "sync bram hope=6"
    )
    table.given("tag-team mira bram", "call-off")
    assert "this session already" in table.refused("tag-team bram mira")
    assert table.given("session start", "tag-team mira bram")["tag_team.pair"] == ["Mira", "Bram"]


def test_a_group_action_gives_the_leader_one_for_each_success_and_takes_one_for_each_failure(table):
    table.given("add Tess --hp 6", "add Odo --hp 6", "group mira")
    table.given("roll bram 9,4 -v 10", "roll tess 2,2 -v 10", "roll odo 1,4 -v 10")
    assert table["Bram.hope.value"] == 2
    assert table.json("roll mira 6,4")["total"] == 11
    assert table["group"] is None


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("9 -m 2", "hit"),
        ("8 -m 2", "miss"),
        ("20 -m -15", "critical"),
        ("3,12 --adv", "hit"),
        ("3,12 --dis", "miss"),
    ],
)
def test_the_gm_attacks_against_evasion(table, words, outcome):
    assert table.json(f"attack mira {words}")["outcome"] == outcome


def test_an_attack_on_someone_vulnerable_has_advantage(table):
    assert table.given("mark mira stress 6").json("attack mira 3,12")["outcome"] == "hit"


def test_a_feature_or_a_token_can_pay_for_a_reroll(table):
    table.given("feature add mira Luck --per session", "count mira tokens 1", "roll mira 9,4")
    table.given("use mira luck", "count mira tokens -1", "reroll both --dice 3,8")
    assert (table["fear"], table["Mira.hope.value"]) == (3, 2)
    assert "no character called" in table.refused("log --who Zed")
