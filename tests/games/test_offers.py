"""What a player's page puts within one tap follows the state, and the rules accept it."""

import pytest

from tests.support.rules import given

MIRA = ("daggerheart", "add Mira --hp 6 --armor 2 --thresholds 7/14", "add Bram --hp 7")
PIM = ("jackrealms", "add Pim --item torch", "add Quin --item rope")
WIN = "--bet 1 --cards K,9 --dealer 9,9"


@pytest.mark.parametrize(
    ("table", "past", "group", "labels"),
    [
        (MIRA, [], "Death move", []),
        (MIRA, ["mark mira hp 6"], "Death move", ["Avoid Death", "Risk It All", "Blaze of Glory"]),
        (MIRA, ["mark mira hp 6", "death mira risk 5,4"], "Death move", ["Divide the Hope Die"]),
        (MIRA, ["damage mira 7"], "The last hit", ["Mark an Armor Slot"] * 2),
        (MIRA, ["damage mira 7 --direct"], "The last hit", []),
        (
            MIRA,
            ["gain mira hope", "tag-team mira bram", "roll mira 9,4", "roll bram 4,9"],
            "Tag Team",
            ["Keep Mira's roll", "Keep Bram's roll"],
        ),
        (PIM, ["spend pim effort 6"], "Buy in", ["Buy in"]),
        (
            PIM,
            ["injure quin eyes", "downtime start", f"activity pim heal {WIN}"],
            "Payout, 1 left",
            ["Heal Quin's eyes"],
        ),
        (
            PIM,
            ["item spend quin rope", "downtime start", f"activity pim scrounge {WIN}"],
            "Payout, 1 left",
            ["Ready Quin's rope"],
        ),
        (
            PIM,
            ["item spend pim torch", "spend pim effort", "downtime start"],
            "Downtime activity",
            [
                "Rest for up to 3 effort",
                "Rest for 1 effort",
                "Rest to mend one item",
                *("Heal", "Scrounge", "Plan"),
            ],
        ),
    ],
)
def test_a_player_is_offered_what_is_open_to_them(table, past, group, labels):
    story = given(*table, *past)
    who = next(iter(story.table.characters))
    offers = [offer for offer in story.game.offers(story.table, who) if offer.group == group]
    assert [offer.label for offer in offers] == labels


def test_with_cards_in_hand_play_waits_for_a_hit_or_a_stand_and_there_is_no_new_bet():
    story = given(*PIM).when("action pim --bet 1", rolls=[1, 1, 1])
    offers = list(story.game.offers(story.table, "Pim"))
    assert [offer.label for offer in offers if offer.place == "due"] == ["Hit", "Stand"]
    assert not any("bet" in offer.suggest.fields for offer in offers)
