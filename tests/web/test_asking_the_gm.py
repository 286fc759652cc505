"""A player asks for a command that only the GM may give, and the GM approves or declines it."""

import pytest
from playwright.sync_api import expect

from tests.web.screens import LAPTOP, button, find, submit

OGRE = "foe add Ogre --hp 8 -t 8/15 --difficulty 30 --attack +0 --damage 1d10"


def enter_in_search_box(page, line):
    find(page)
    page.locator("#line").fill(line)
    page.locator("#line").press("Enter")


@pytest.mark.parametrize(("answer", "outcome"), [("Approve", "hope"), ("Decline", "fear")])
def test_a_reroll_is_asked_for_and_answered(table, serve, visit, answer, outcome):
    links = serve(table.given("roll mira agility 4,9 --vs 12")).links
    mira = visit(links["Mira"])
    gm = visit(links["GM"], LAPTOP)
    enter_in_search_box(mira, "reroll fear 1")
    button(mira, "Ask the GM").click()
    expect(gm.locator("#due")).to_contain_text("Mira asks for")
    button(gm, answer).click()
    expect(gm.get_by_role("dialog")).to_contain_text(
        "with Mira" if outcome == "hope" else "against Mira"
    )
    submit(gm)
    expect(mira.locator("#due")).not_to_contain_text("You asked the GM")
    assert table["open_requests"] == []
    assert (table["fear"] == 2) == (outcome == "hope")


def test_a_player_can_withdraw_a_request(table, serve, visit):
    mira = visit(serve(table.given("sync mira hp=5", "mark mira hp")).links["Mira"])
    enter_in_search_box(mira, "death mira spare")
    button(mira, "Ask the GM").click()
    expect(mira.locator("#due")).to_contain_text('You asked the GM for "death Mira spare"')
    button(mira, "Withdraw it").click()
    submit(mira)
    expect(mira.locator("#answer")).to_contain_text("no longer asks")
    assert table["Mira.state"] == "dying"


def test_approving_a_reveal_shows_first_what_would_come_out(table, serve, visit):
    secret = table.json("note The ferryman lies --secret")["entry"]
    links = serve(table).links
    mira = visit(links["Mira"])
    gm = visit(links["GM"], LAPTOP)
    enter_in_search_box(mira, f"request reveal {secret}")
    button(gm, "Approve").click()
    expect(gm.locator(".preview")).to_contain_text("The ferryman lies")
    assert "ferryman" not in table.when("log --players")
    submit(gm)
    assert "ferryman" in table.when("log --players")


def test_a_players_form_has_none_of_the_gms_options(table, serve, visit):
    mira = visit(serve(table.given(OGRE)).links["Mira"])
    find(mira)
    mira.locator("#line").fill("attack")
    button(mira, "Attack…").click()
    expect(mira.locator(".form [name=advantage]")).not_to_have_count(0)
    expect(mira.locator(".form [name=evasion]")).to_have_count(0)


@pytest.mark.parametrize(
    ("answer", "owed"), [("Yes, it is", {}), ("No, it is", {"Ogre": ["Mira"]})]
)
def test_the_gm_is_asked_whether_typed_damage_is_the_waiting_hit(table, serve, visit, answer, owed):
    gm = visit(serve(table.given(OGRE, "attack mira 18 --by ogre")).links["GM"], LAPTOP)
    gm.keyboard.type('/damage mira 2d6 --dice 3,4 --note "falling rocks"\n')
    button(gm, answer).click()
    expect(gm.locator("#answer .total")).to_have_text("7")
    assert table["damage_owed"] == owed
    assert "falling rocks" in table.when("log --last 1")


def test_the_gm_can_drop_a_waiting_hit_in_a_tap(table, serve, visit):
    gm = visit(serve(table.given(OGRE, "attack mira 18 --by ogre")).links["GM"], LAPTOP)
    button(gm, "Drop the hit").click()
    expect(gm.locator("#due")).not_to_contain_text("Ogre hit Mira")
    assert table["damage_owed"] == {}
    assert table["Mira.hp.marked"] == 0


def test_two_players_prepare_together_each_from_their_own_phone(table, serve, visit):
    links = serve(table.given("sync mira hope=0", "sync bram hope=0", "rest short")).links
    mira = visit(links["Mira"])
    bram = visit(links["Bram"])
    button(mira, "Prepare together").click()
    mira.get_by_role("dialog").get_by_role("checkbox", name="Bram").check()
    submit(mira)
    button(bram, "Prepare with Mira").click()
    expect(bram.locator("#answer")).to_contain_text("2 Hope")
    table.given("rest finish")
    assert table["Mira.hope.value"] == 2
    assert table["Bram.hope.value"] == 2
