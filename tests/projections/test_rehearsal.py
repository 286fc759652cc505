"""A rehearsal says what a command would do, from no more than its seat can see."""

import pytest

from ledger.core.refusals import Refusal
from ledger.reports.changes import in_words
from projections.rehearsal import Rehearsal, rehearse

OGRE = "foe add Ogre --hp 2 -t 3/5 --difficulty 30 --attack +0 --damage 1d10"


def rehearsed(table, line, who=None):
    with table.open() as campaign:
        view = campaign.for_players(who) if who else campaign
        parsed = view.parse(line.split())
        return rehearse(view, parsed.command, parsed.dice or (), who)


def dice_of(rehearsal):
    return [(die.role, die.sides) for die in rehearsal.dice]


def test_a_command_without_dice_gives_its_changes_and_writes_nothing(table):
    assert in_words(rehearsed(table, "mark mira hp 2", "Mira").changes) == [
        "Mira's HP 0 → 2 of 6 marked"
    ]
    assert table["entry"] == 4


def test_a_roll_gives_its_dice_and_its_cost_but_no_result(table):
    table.given("set mira -x Cook=2")
    roll = rehearsed(table, "roll mira agility -x cook --advantage --vs 5", "Mira")
    assert [sides for _, sides in dice_of(roll)] == [12, 12, 6]
    assert (roll.sentences, roll.changes) == (("Mira spends 1 Hope.",), ())


def test_a_face_that_explodes_calls_for_another_die(table):
    assert len(rehearsed(table, "dice d6!").dice) == 1
    assert len(rehearsed(table, "dice d6! --dice 6").dice) == 2


def test_a_reroll_takes_only_its_new_die(table):
    table.given("roll mira agility 4,9")
    assert dice_of(rehearsed(table, "reroll fear")) == [("Fear", 12)]


def test_a_player_learns_nothing_of_an_adversary(table):
    table.given(OGRE, "attack ogre 12,12 --by mira --damage 9")
    assert "Ogre is defeated." in rehearsed(table, "damage").sentences
    assert rehearsed(table, "damage", "Mira") == Rehearsal()


def test_a_refusal_comes_early(table):
    with pytest.raises(Refusal, match="Hope"):
        rehearsed(table, "spend mira hope 5", "Mira")
