"""Rolls that name numbers, and advantage on any roll."""

import pytest

from ledger.core.refusals import Refusal
from ledger.dice import named_numbers, notation

SHEET = {"dex": 3, "dark": -1, "speed": 2, "iron_will": 4, "Größe": 1}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("d20+dex", "d20+3"),
        ("dex + D20 - dark", "d20+4"),
        ("(d8+dex)*dark", "(d8+3)*(-1)"),
        ("(dex)d6kh1+iron_will", "3d6kh1+4"),
        ("(dex+dark+2)d10!", "4d10!"),
        ("speedd6+dexd%", "2d6+3d100"),
        ("(speed)dF+dFkh1+dF+Größe", "2dF+dFkh1+dF+1"),
        ("4d6 kh3 + 2d6ro1!min2", "4d6kh3+2d6ro1!min2"),
        ("darkd6kh1+(dark+1)d6k+dexd6kh2", "3d6kl1+2d6kl1+3d6kh2"),
        ("d8[half-fire]+dex", "d8+3"),
    ],
)
def test_a_name_stands_for_its_number(text, meant):
    assert set(named_numbers.names_in(text)) <= set(SHEET)
    assert named_numbers.parse(text, SHEET) == notation.parse(meant)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("darkd6", "comes to -1 dice"), ("d20 dex", "'d20 dex' is not"), ("d20+dex+", "'d20+dex+'")],
)
def test_a_refusal_quotes_the_roll_as_it_was_written(text, cause):
    with pytest.raises(Refusal) as refused:
        named_numbers.parse(text, SHEET)
    assert cause in refused.value.cause


def test_only_a_name_of_letters_can_be_written_in_a_roll():
    names = ("Iron Will", "Hot-headed", "D", "d6", "dF", "Slot 1", "A+B", "it's")
    assert list(filter(named_numbers.can_be_named, names)) == ["Iron Will", "Hot-headed", "D"]


@pytest.mark.parametrize(
    ("text", "net", "meant"),
    [
        ("d20+d4+1", 1, "2d20dl1+d4+1"),
        ("2d6", -1, "3d6dh1"),
        ("3d6kh1", 2, "5d6kh1"),
        ("2d6kh1", -2, "2d6kl1"),
        ("50-d100", 1, "50-2d100dh1"),
    ],
)
def test_advantage_adds_a_spare_die_that_helps_the_total(text, net, meant):
    assert notation.parse(text).with_advantage(net) == notation.parse(meant)


def test_advantage_on_a_product_is_refused():
    with pytest.raises(Refusal, match="which of those dice"):
        notation.parse("(d8+2)*2").with_advantage(1)
