"""What `odds` shows, what it refuses, and that it tells players no secret."""

import pytest

from tests.support.driver import Driver
from tests.support.odds import asked


def test_odds_are_fractions_in_lowest_terms_and_write_nothing(table):
    before = table.json("receipt")
    odds = table.json("odds 'roll mira agility --vs 14'")
    assert odds["outcomes"] == {
        "critical": "1/12",
        "success-hope": "41/144",
        "success-fear": "41/144",
        "failure-hope": "25/144",
        "failure-fear": "25/144",
    }
    assert (odds["totals"]["15"], odds["mean"]) == ("1/12", "15/1")
    assert "Success with Hope 28.5% (41/144)" in table.when("odds roll mira agility --vs 14")
    assert table.json("receipt") == before


def test_a_hand_waits_on_its_player_and_a_card_has_odds():
    table = Driver().given("new T --game jackrealms", "add Pim")
    assert "`action Pim --bet 1` waits on a player's choices" in table.refused(
        "odds 'action pim --bet 1'"
    )
    table.when("action pim --bet 1")
    while (result := table.run("odds 'hit pim' --json")).code:
        assert "waits on a player's choices" in result.said
        table.when("hit pim")
    outcomes = asked(table, "hit pim", "outcomes")
    assert ("loss" in outcomes, sum(outcomes.values())) == (True, 1)


def test_odds_say_what_may_change(table):
    changes = table.json("odds 'damage mira 2d8+3'")["changes"]
    assert {change["after"]: change["chance"] for change in changes} == {
        1: "3/64",
        2: "5/8",
        3: "21/64",
    }


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("dice 1000d10000", "`dice 1000d10000` is too large"),
        ("dice 100d100kh50", "too large"),
        ("roll mira 9,4", "the faces are given"),
        ("roll mira 17h", "leaves nothing to chance"),
        ("note hello", "leaves nothing to chance"),
        ("undo", "leaves nothing to chance"),
        ("status", "not a command that rolls"),
        ("", "not a command that rolls"),
        ("roll zed", "no character called"),
    ],
)
def test_what_has_no_odds_is_refused_by_name(table, line, why):
    assert why in table.refused(f"odds '{line}'")


@pytest.mark.parametrize("line", ["roll mira --vs rat", "damage rat 2d8"])
def test_no_odds_tell_players_a_secret_number(table, line):
    table.given("foe add Rat --hp 9 --difficulty 12 -t 5/9", line)
    assert table.json("audit 6")["chance"]
    assert table.json("audit 6 --players")["chance"] is None
    for asking in (f"odds '{line}' --players", f"odds '{line} --players'"):
        assert "the GM's secret" in table.refused(asking)


def test_a_secret_countdown_is_not_among_the_players_changes(table):
    table.given("countdown add Zzyzx 4 --kind standard --secret")
    assert "Zzyzx" in table.when("odds 'roll mira'")
    assert "Zzyzx" not in table.when("odds 'roll mira' --players")


@pytest.mark.parametrize("line", ["attack mira --by ogre", "attack ogre --by mira --damage d8"])
def test_players_get_no_odds_that_depend_on_a_secret_number(table, line):
    table.given("set mira --evasion 10", "foe add Ogre --hp 5 --difficulty 12 --attack +4")
    assert "Hit" in table.when("odds attack mira --by ogre")
    assert "Only the GM can see these odds" in table.refused(f"odds --players {line}")


def test_a_refusal_suggests_another_question_and_not_a_real_roll(table):
    table.given("foe add Ogre --hp 5")
    assert "odds attack Ogre --by" in table.refused("odds attack ogre")
