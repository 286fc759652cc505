"""What Enter does in the search box."""

import pytest
from playwright.sync_api import expect

from tests.support.driver import Driver
from tests.web.screens import LAPTOP, find


@pytest.fixture
def gm(table, serve, visit):
    return visit(serve(table).links["GM"], LAPTOP)


def enter(page, line):
    page.locator("#line").fill(line)
    page.locator("#line").press("Enter")


def test_words_that_were_a_search_open_their_form_and_write_nothing(table, gm):
    for line, title in {
        "note secret": "Secret note",
        "Note private": "Secret note",
        "secret note": "Secret note",
        "add adversaries": "Add adversaries",
        "add a monster": "Add adversaries",
        "add character": "Add a character",
        "add countdown": "Countdown add",
        "cut the dice": "Cut",
        "dice secret": "Secret dice roll",
        "mira damage": "Damage",
        "roll for loot": "Roll for loot",
    }.items():
        enter(gm, line)
        expect(gm.locator("dialog[open] .form h2")).to_contain_text(title)
        gm.keyboard.press("Escape")
    assert table["entry"] == 4
    enter(gm, "note secret")
    gm.get_by_label("What to write").fill("The mayor did it")
    gm.keyboard.press("Enter")
    expect(gm.locator("#answer")).to_contain_text("The mayor did it")
    assert "mayor" not in table.when("log --players")


def test_a_search_that_is_no_command_takes_its_top_result(table, gm):
    for line, answer in {
        "countdown add Assassin 4": "Assassin starts at 4",
        "tick assassin": "Assassin ticks down by 1",
        "short rest": "begins a short rest",
        "end the session": "Session 1 ends",
    }.items():
        enter(gm, line)
        expect(gm.locator("#answer")).to_contain_text(answer)
    assert table["entry"] == 8


def test_a_search_with_no_one_answer_is_left_to_be_picked_from(table, serve, visit):
    table.given("countdown add Flood 4", "countdown add Fire 4")
    gm = visit(serve(table).links["GM"], LAPTOP)
    for line in ("tick", "note for the players", "add weapon", "foe add secret"):
        enter(gm, line)
        expect(gm.locator("#line")).to_have_value(line)
        expect(gm.locator("#search-results")).to_be_visible()
        expect(gm.locator("#answer")).to_contain_text("Pick from the list")
    assert table["entry"] == 6


def test_typed_commands_are_given_as_typed(table, gm):
    for line, answer in {
        "roll mira agi 9,4": "Hope 9 + Fear 4",
        "note The ferry sinks": "The ferry sinks",
        'note "secret"': "secret",
        "note Mira attacks": "Mira attacks",
        "roll mira agility": "Mira rolls Agility",
        "/r 1d20+3": "rolls 1d20+3",
        "rest short": "begins a short rest",
        "undo": "Undid #11",
    }.items():
        enter(gm, line)
        expect(gm.locator("#answer")).to_contain_text(answer)
    enter(gm, "atack")
    expect(gm.get_by_role("dialog")).to_contain_text("Did you mean attack")


def test_in_a_game_where_a_name_is_enough_a_search_makes_no_character(serve, visit):
    table = Driver().given("new T --game jackrealms")
    gm = visit(serve(table).links["GM"], LAPTOP)
    enter(gm, "add player")
    expect(gm.locator("dialog[open] .form h2")).to_contain_text("Add a character")
    gm.keyboard.press("Escape")
    enter(gm, "add Pim")
    expect(gm.locator("#answer")).to_contain_text("Pim joins")
    assert list(table["characters"]) == ["Pim"]


def test_a_players_search_is_not_published_either(table, serve, visit):
    mira = visit(serve(table).links["Mira"])
    find(mira)
    enter(mira, "cut the dice")
    expect(mira.locator("dialog[open] .form h2")).to_contain_text("Cut the dice")
    assert table["entry"] == 4
