"""What a player may do in a fight, from their own seat."""

import pytest

from ledger.campaign import Refusal
from projections.answer import answer
from tests.games.daggerheart.support import fallen, marked

HIT = "attack ogre 9,4 --by mira"


def from_seat(table, line, who="Mira"):
    with table.open() as campaign:
        seat = campaign.for_players(who)
        return answer(seat, seat.run(line))


def refused_at_seat(table, line):
    before = table.json("receipt")
    with pytest.raises(Refusal) as raised:
        from_seat(table, line)
    assert table.json("receipt") == before
    return f"{raised.value!r} {vars(raised.value)}"


def test_a_player_attacks_boosts_and_rolls_their_damage(fight):
    fight.given(
        "hold mira Prayer 2d4 4,2 --rolled", "foe add Rat --count 3 --minion 2 --difficulty 1"
    )
    assert list(from_seat(fight, "attack rat2").facts["hit"]) == ["Rat2"]
    assert from_seat(fight, "boost mira prayer").facts["total"] >= 2 + 2 + 4
    assert 4 <= from_seat(fight, "damage").facts["total"] <= 19
    assert fallen(fight) == ["Rat1", "Rat2", "Rat3"]
    assert fight.json("verify")["ok"] is True


def test_a_players_bare_damage_is_their_own(fight):
    fight.given(HIT, "attack wolf 12,4 --by bram", "attack mira 15 --by ogre")
    from_seat(fight, "damage")
    assert fight["damage_owed"] == {"Bram": ["Wolf"], "Ogre": ["Mira"]}


def test_a_player_keeps_their_own_sheet_and_gives_a_die_or_a_condition(fight):
    for line in (
        "equip mira Mail -t 5/11 --score 4",
        "companion add mira Ash",
        "damage ash 3",
        "hold party Rally d6",
        "effect add ogre Vulnerable",
    ):
        from_seat(fight, line)
    assert (fight["Mira.worn"], list(fight["Bram.dice"])) == ("Mail", ["Rally"])
    assert (marked(fight, "Ash", track="stress"), fight["foes.Ogre.vulnerable"]) == ([1], True)


@pytest.mark.parametrize(
    "line",
    [
        "attack ogre --by bram",
        "attack mira --by ogre",
        "attack bram",
        "attack ogre,bram",
        "attack ogre --spend bram:prayer",
        "attack ogre --by ash",
        "damage --by bram",
        "damage --by ogre",
        "damage bram 5",
        "damage ogre,bram 5",
        "damage ash 5",
        "mark party hp",
        "mark ogre hp",
        "spend ogre stress",
        "unequip bram axe",
        "companion remove ash",
        "hold bram Luck d4 --rolled",
        "hold bram Prayer d4",
        "hold party prayer d4",
        "cash bram prayer nothing",
        "effect add ogre Doomed",
        "effect add ogre Hidden --secret",
        "feature add ogre Roar --fear 1",
        "react ogre --vs 10",
        "foe add Rat --hp 1",
    ],
)
def test_a_player_does_not_act_for_others(fight, line):
    fight.given("companion add bram Ash", "hold bram Prayer 2d4 --rolled")
    fight.given("attack ogre 12,4 --by bram", "attack mira 15 --by ogre")
    assert refused_at_seat(fight, line)


def test_a_player_may_give_a_die_again_to_someone_who_has_not_spent_theirs(fight):
    from_seat(fight.given("hold bram Rally d6"), "hold party Rally d8")
    assert fight["Bram.dice.Rally.sides"] == 8


def test_a_player_ends_a_condition_that_is_in_the_open(fight):
    from_seat(fight.given("effect add ogre Restrained"), "effect end ogre restrained")
    assert fight["foes.Ogre.conditions"] == []
