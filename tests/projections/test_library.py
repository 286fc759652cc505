"""Looking things up in the library."""

import pytest

from tests.games.daggerheart.importers.support import names


@pytest.fixture
def stocked(table):
    return table.given("library add --sample")


@pytest.mark.parametrize(("typed", "meant"), [("mudlign", "Mudling"), ("oilskinn", "Oilskin Coat")])
def test_a_misspelled_name_or_word_gets_a_suggestion(stocked, typed, meant):
    assert f"Did you mean {meant}?" in stocked.refused(f"library show {typed}")


def test_a_name_that_is_not_close_gets_the_kinds_instead(stocked):
    refusal = stocked.refused("library show halfling")
    assert "Did you mean" not in refusal
    assert "It holds adversaries, weapons, armor, classes, cards, subclasses," in refusal


def test_only_the_kinds_that_are_there_to_see_are_named(stocked):
    stocked.when("library remove --all --kind card")
    assert "It holds weapons, armor, classes, subclasses," in stocked.refused(
        "library show elf --players"
    )
    assert "no weapon called 'mudling'" in stocked.refused("library show mudling --kind weapon")


def test_looking_things_up(table):
    assert "--sample" in table.when("library list")
    table.when("library add --sample")
    assert names(table, "--find minion") == names(table, "mud") == ["Mudling"]
    assert names(table, "--kind cards --tier 2") == ["False Dawn"]
    assert names(table, "classes") == names(table, "--kind class") == ["Ferryman"]
    assert names(table, "--find shallows") == ["Reed Queen"]
    assert table.json("library")["counts"]["adversary"] == 6
    assert "Muster (action, 2 Fear)" in table.when("library show reed queen")
    assert "Did you mean Toll Troll?" in table.refused("library show tol trool")
    assert "could be" in table.refused("library show fer")


def test_players_never_see_an_adversary(table):
    table.when("library add --sample")
    assert "Troll" not in table.when("library list --players")
    assert "Troll" not in table.refused("library show troll --players")
    assert names(table, "--kind adversary --players") == []
    assert "Heron Bow" in names(table, "--players")
