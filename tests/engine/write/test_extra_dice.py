"""A correction that would give an old roll a die that it never had."""

import pytest

from ledger.core.refusals import Refusal
from ledger.dice.sources import Typed
from ledger.mechanics.turn import Turn
from tests.support.driver import Driver


def faces_of(table, number):
    with table.open() as campaign:
        step = campaign.history().status_of(number).step
    return [die.face for die in step.dice], step.forgiven


def test_forgiving_keeps_a_later_roll_on_the_dice_that_it_had():
    table = Driver().given(
        "new Ash --game fallen-empire",
        "add Oda --mental 3",
        "harm oda moderate ribs",
        "roll oda mental 3,2",
    )
    said = table.refused("strike 3")
    assert "it needs a d6 that was never rolled" in said
    assert "--forgive to let a cost go unpaid, or a roll keep the dice that it had" in said
    table.when("strike 3 --forgive")
    assert faces_of(table, 4) == ([3, 2], True)
    table.given('correct 2 "add Oda --mental 4"', "verify", "undo --steps 2", "verify")
    assert faces_of(table, 4) == ([3, 2], False)


def test_a_dealer_who_would_now_draw_again_keeps_their_cards():
    table = Driver().given(
        "new Deck --game jackrealms", "add Pim", "gain pim effort 9", "settings dealer-draws-to=2"
    )
    while True:
        table.given("action pim --bet 1")
        stood = table.json("stand pim")
        if "A" not in str(stood["events"][0]["hand"]["dealer"]):
            break
        table.given("undo --steps 2")
    line = 'correct 4 "settings dealer-draws-to=21"'
    assert "a card that was never rolled" in table.refused(line)
    table.given(f"{line} --forgive", "verify")
    assert faces_of(table, stood["entry"]) == ([stood["dice"][0]["face"]], True)


@pytest.mark.parametrize("faces", [[12], [12, 3, 4]])
def test_a_wrong_number_of_faces_is_told_where_the_extra_die_came_from(faces):
    dice = Typed(faces)
    Turn(None, dice, 2, False).pool("attack", 20, 2, because="Mira is Vulnerable")
    with pytest.raises(Refusal, match=r"; the second d20 is because Mira is Vulnerable\.$"):
        dice.finish()
    assert {die.role for die in dice.rolled} == {"attack"}
