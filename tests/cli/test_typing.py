"""Names, dice and quotes are understood in the ways that people type them."""

import unicodedata

import pytest

from ledger.kit.split import split


@pytest.mark.parametrize(
    "typed", ["zoë", "ZOË ASHGROVE", unicodedata.normalize("NFD", "Zoë"), "zoe", "zoë-ash", "z"]
)
def test_a_name_matches_in_any_case_or_form_or_by_a_unique_prefix(table, typed):
    table.given('add "Zoë Ashgrove" --hp 6 --armour 2', ["MARK", typed, "ARMOUR"])
    assert table["Zoë Ashgrove.armor.marked"] == 1


def test_an_exact_name_wins_and_an_unclear_one_is_refused_with_the_candidates(table):
    assert table.given("add Mirabel --hp 6", "mark mira hp")["Mira.hp.marked"] == 1
    assert "could be Mira or Mirabel" in table.refused("mark mir hp")
    assert "Choose Mira, Bram or Mirabel" in table.refused("mark tess hp")


@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("2d6+3 -d 4,5", 12),
        ("D20 -d 7", 7),
        ('4d6kh3 -d "1 6 3 3"', 12),
        ("2d20kl1 -d 15,4", 4),
        ("1d8 + 2d6 - 1 -d 8,1,2", 10),
        ("d% -d 100", 100),
        ("3d1-1d1", 2),
    ],
)
def test_dice_notation(table, words, total):
    assert table.json(f"dice {words}")["total"] == total


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("note it's Mira's turn", ["note", "it's", "Mira's", "turn"]),
        ('note \'a b\' "c \\" d" # why', ["note", "a b", 'c " d']),
        ("note “curly quotes”", ["note", "curly quotes"]),
        ("ledger audit #41", ["audit", "#41"]),
        ("import C:\\rolls\\a.csv --note='a b'", ["import", "C:\\rolls\\a.csv", "--note=a b"]),
        ("mark 'O'\"'\"'Neil $x' hp", ["mark", "O'Neil $x", "hp"]),
        ('note ""', ["note", ""]),
    ],
)
def test_a_line_is_split_as_a_person_means_it(line, words):
    assert split(line) == words


@pytest.mark.parametrize("faces", ["1 2 3", "1, 2, 3", "1,2, 3", "1 ,2 ,3", "1 , 2 , 3"])
def test_faces_need_no_quotes_around_their_spaces(table, faces):
    assert table.json(f"dice 3d6 --dice {faces}")["total"] == 6
