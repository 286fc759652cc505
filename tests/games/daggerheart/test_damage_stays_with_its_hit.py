"""Damage stays with the hit that it was for, through corrections and requests."""

import pytest

from ledger.campaign import Campaign, Refusal
from tests.support.driver import Driver


@pytest.fixture
def fight():
    """Its next entry is #8."""
    return Driver().given(
        "new T",
        *(f"add {name} --hp 6 -t 7/14 --evasion 10 --armor 3" for name in ("Ana", "Bo")),
        "equip ana Bow --trait agility --damage d8+3",
        "equip bo Axe --trait agility --damage d8",
        "foe add Wolf --hp 8 -t 5/9 --difficulty 12 --attack +1 --damage 1d6+2",
        "foe add Bear --hp 8 -t 5/9 --difficulty 12 --attack +1 --damage 1d8+3",
    )


def marked(table):
    table.when("verify")
    return table["Ana.hp.marked"], table["Bo.hp.marked"]


def from_seat(table, *lines, who="Ana"):
    with Campaign.open(table.location) as campaign:
        for line in lines:
            campaign.for_players(who).run(line)
    return table


@pytest.mark.parametrize("damage", ["damage --dice 6", "damage bo 8", "drop"])
@pytest.mark.parametrize("ruling", ["strike 9", 'correct 9 "attack bo 2 --by wolf"'])
def test_damage_does_not_pass_to_another_hit_when_its_own_is_gone(fight, damage, ruling):
    fight.given("attack ana 18 --by wolf", "attack bo 18 --by wolf", damage)
    assert "--drop 10" in fight.refused(ruling)
    fight.given(f"{ruling} --drop 10")
    assert (marked(fight), fight["damage_owed"]) == ((0, 0), {"Wolf": ["Ana"]})


def test_of_two_like_hits_a_strike_takes_the_damage_of_its_own(fight):
    fight.given(*["attack ana 18 --by wolf"] * 2, "damage --dice 6", "damage --dice 1")
    assert "--drop 11" in fight.refused("strike 8")
    assert marked(fight.given("strike 8 --drop 11")) == (2, 0)


@pytest.mark.parametrize(
    ("lines", "hp"),
    [
        (["attack bo 18 --by wolf", "damage --hit 1 --dice 6"], (0, 2)),
        (["damage ana 3"], (1, 0)),
    ],
)
def test_a_miss_that_becomes_a_hit_takes_no_other_damage_for_its_own(fight, lines, hp):
    fight.given("attack ana 2 --by wolf", *lines, 'correct 8 "attack ana 18 --by wolf"')
    assert (marked(fight), fight["damage_owed"]) == (hp, {"Wolf": ["Ana"]})


def test_damage_follows_its_hit_to_a_corrected_target(fight):
    fight.given("attack ana 18 --by wolf", "damage --dice 6", 'correct 8 "attack bo --by wolf"')
    assert marked(fight) == (0, 2)


@pytest.mark.parametrize("asked", ["damage ana 3", "drop ana", "damage ana --dice 1 --armor"])
def test_a_request_is_about_the_hit_that_waited_when_it_was_made(fight, asked):
    from_seat(fight.given("attack ana 18 --by wolf"), f"request {asked}")
    fight.given("attack ana 20 --by bear", "approve", "verify")
    assert fight["damage_owed"] == {"Bear": ["Ana"]}


def test_a_request_for_other_damage_swallows_no_later_hit(fight):
    from_seat(fight, "request damage wolf 2", "attack wolf 9,4").given("approve")
    assert (fight["damage_owed"], fight["foes.Wolf.hp.marked"]) == ({"Ana": ["Wolf"]}, 1)


def test_a_request_about_a_hit_that_is_over_is_not_granted(fight):
    from_seat(fight.given("attack ana 18 --by wolf"), "request drop ana")
    fight.given("damage --dice 1", "attack ana 20 --by wolf")
    assert "decline 9" in fight.refused("approve")


def test_a_player_calls_one_total_for_all_of_an_attacks_targets(fight):
    from_seat(fight, "attack wolf,bear 9,4")
    with pytest.raises(Refusal, match="has one total"):
        from_seat(fight, "damage wolf 9")
    from_seat(fight, "damage wolf --total 9")
    with pytest.raises(Refusal, match="has been rolled"):
        from_seat(fight, "damage bear 20")
    assert "Bear takes 9 " in fight.when("damage")


def test_a_players_own_number_or_dice_show_in_the_line(fight):
    from_seat(fight, "attack wolf 9,4", "damage --total 4", "attack bear 9,4", "damage 1d100")
    assert "total was called" in " ".join(fight.when("audit 9").split())
    assert "given as 1d100" in " ".join(fight.when("log --players").split())
    assert fight.json("audit 9 --players")["verdict"] == "taken on trust"


def test_damage_dice_that_a_correction_replaced_are_not_called_unrolled(fight):
    fight.given("attack ana 18 --by wolf", "damage", 'correct 9 "damage --total 0"')
    assert {fight.json(f"audit {n}")["verdict"] for n in (9, 10)} == {"taken on trust"}
    fight.given('correct 9 "damage ana 0 --other"')
    assert "no longer uses" in fight.json("audit 9")["sentence"]


@pytest.mark.parametrize(
    ("given", "line"),
    [
        (["effect add wolf Hidden"], "effect end wolf hidden"),
        (["companion add ana Ash", "attack ash 18 --by wolf"], "companion remove ash"),
    ],
)
def test_a_seat_cannot_get_round_the_gms_levers(fight, given, line):
    with pytest.raises(Refusal) as refused:
        from_seat(fight.given(*given), line)
    assert "request" in refused.value.hint
