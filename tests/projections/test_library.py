"""Looking things up in the library."""

import pytest


@pytest.fixture
def stocked(table):
    return table.given("library add --sample")


@pytest.mark.parametrize(("typed", "meant"), [("mudlign", "Mudling"), ("oilskinn", "Oilskin Coat")])
def test_a_misspelled_name_or_word_gets_a_suggestion(stocked, typed, meant):
    assert f"Did you mean {meant}?" in stocked.refused(f"library show {typed}")


def test_a_name_that_is_not_close_gets_the_kinds_instead(stocked):
    refusal = stocked.refused("library show halfling")
    assert "Did you mean" not in refusal
    assert "It holds adversaries, weapons, armor, classes and cards." in refusal


def test_only_the_kinds_that_are_there_to_see_are_named(stocked):
    stocked.when("library remove --all --kind card")
    assert "It holds weapons, armor and classes." in stocked.refused("library show elf --players")
    assert "no weapon called 'mudling'" in stocked.refused("library show mudling --kind weapon")
