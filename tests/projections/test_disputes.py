"""How a dispute is settled by a ruling or an undo."""

import pytest


@pytest.mark.parametrize(
    ("line", "how", "ruling"),
    [
        ("uphold 5", "upheld", "the GM was right: #7 lets the entry stand"),
        ("strike 5", "struck", "Mira was right: the entry was struck by #7"),
        ("correct 5 'roll mira +2'", "corrected", "Mira was right: the entry was corrected by #7"),
        ("undo", "undone", "Mira was right: the entry was undone by #7"),
        ("rewind 4", "undone", "Mira was right: the entry was undone by #7"),
    ],
)
def test_a_settled_dispute_says_who_was_right(table, line, how, ruling):
    [dispute] = table.given("roll mira", "dispute 5 rope --by mira", line).json("disputes")[
        "disputes"
    ]
    assert (dispute["open"], dispute["how"], dispute["ruling"]) == (False, how, ruling)
    assert ruling in table.when("audit 5")
    assert "[disputed]" not in table.when("log --all")


def test_an_undo_settles_only_what_was_raised_before_it_and_only_until_a_redo(table):
    def still_open(*lines):
        listed = table.given(*lines).json("disputes")["disputes"]
        assert set(table["open_disputes"]) == {
            dispute["entry"] for dispute in listed if dispute["open"]
        }
        return [dispute["raised"] for dispute in listed if dispute["open"]]

    assert still_open("roll mira", "dispute 5 rope", "undo") == []
    assert still_open("redo") == [6]
    assert still_open("undo", "dispute 5 'that was a critical'") == [10]
    assert still_open("dispute 9 unfair", "undo") == [10, 11]
