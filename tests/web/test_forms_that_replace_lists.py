"""A form that replaces a list on a sheet opens with that list, and says so."""

import pytest
from playwright.sync_api import expect

from tests.support.driver import Driver
from tests.web.screens import button, submit

EQUIPMENT = {"rope, 50 ft": "ready", "chalk": "ready"}


@pytest.fixture
def town():
    items = (f'item add oda "{item}"' for item in EQUIPMENT)
    return Driver().given(
        "new T --game fallen-empire", "add Oda --coins 2", *items, "downtime start"
    )


def test_restock_sent_as_it_opens_loses_nothing_and_can_still_be_emptied(town, serve, visit):
    oda = visit(serve(town.given("item damage oda chalk")).links["Oda"])
    box = oda.get_by_label("This replaces the equipment")
    button(oda, "Restock new equipment").click()
    expect(box).to_have_value('"rope, 50 ft", chalk')
    oda.wait_for_timeout(700)
    submit(oda)
    assert town["Oda.equipment"] == EQUIPMENT
    button(oda, "Restock new equipment").click()
    box.fill("")
    box.press("Enter")
    expect(oda.locator("#answer")).to_contain_text("has nothing on hand")


def test_the_general_form_asks_before_a_blank_restock(town, serve, visit):
    oda = visit(serve(town).links["Oda"])
    button(oda, "More", exact=True).click()
    button(oda, "Find…").click()
    oda.get_by_label("Find or type a command").fill("activity")
    button(oda, "Activity…").click()
    oda.get_by_label("Restock", exact=True).check()
    oda.locator(".form > button").click()
    expect(oda.get_by_role("alert")).to_contain_text("Oda would lose rope, 50 ft and chalk")
    button(oda, "Say what to keep").click()
    expect(oda.get_by_label("This replaces the equipment")).to_have_value('"rope, 50 ft", chalk')
    assert town["Oda.equipment"] == EQUIPMENT
