"""The GM builds, stages and starts an encounter by taps."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.screens import LAPTOP, button, is_in_sight

SECRETS = re.compile("Troll|Mudling|Bridge|Later")


def test_an_encounter_is_built_by_taps_and_stays_secret_until_it_starts(table, serve, visit):
    links = serve(table.given("library add --sample")).links
    mira = visit(links["Mira"])
    gm = visit(links["GM"] + "library", LAPTOP)
    budget = gm.locator("#budget")

    gm.get_by_label("Name of the encounter").fill("Bridge")
    gm.keyboard.press("Enter")
    expect(button(gm, "Add to Bridge")).to_be_visible()
    button(gm, "Add 2 Mudling").dblclick()
    expect(gm.get_by_label("Count of Mudling")).to_have_text("2")
    gm.get_by_role("searchbox").fill("tier 1 bruiser")
    gm.keyboard.press("Enter")
    expect(gm.locator("#stat-block")).to_contain_text("Sweep action 1 Stress")
    button(gm, "Add to Bridge").click()
    expect(budget).to_contain_text("5 of 9 Battle Points")

    # Two quick taps on a stepper both count, and one Undo takes both back.
    button(gm, "More: Toll Troll").dblclick()
    expect(budget).to_contain_text("4 over")
    assert is_in_sight(gm, "#budget, #parts, #start, #desk-undo, #stat-block .uses")
    assert Axe().run(gm).response["violations"] == []
    button(gm, "Undo").click()
    expect(budget).to_contain_text("4 left")

    # Enter does not confirm what would go public.
    button(gm, "Add to the scene now").click()
    expect(gm.get_by_role("dialog")).to_contain_text("The players will see Toll Troll")
    gm.keyboard.press("Enter")
    expect(gm.get_by_role("dialog")).to_be_hidden()

    gm.get_by_role("link", name="New encounter").click()
    button(gm, "Add to Encounter 1").click()
    button(gm, "Rename").click()
    gm.locator("dialog input[name=name]").fill("Later")
    gm.keyboard.press("Enter")
    expect(gm.locator("#start")).to_contain_text("Start Later")
    expect(gm.locator("#plans [aria-current]")).to_have_text("Later")
    gm.get_by_role("link", name="Bridge").click()
    expect(button(gm, "Start Bridge")).to_be_visible()

    # A page that has missed an entry starts nothing.
    gm.route("**/library?*", lambda route: route.abort())
    table.given("encounter count bridge mudling 3")
    button(gm, "Start Bridge").click()
    expect(gm.get_by_role("dialog")).to_contain_text("moved on")

    expect(mira.locator("body")).to_have_attribute("data-entry", str(table["entry"]))
    assert not SECRETS.search(mira.content())
    assert not table["foes"]

    gm.unroute("**/library?*")
    gm.reload()
    gm.wait_for_selector("body[data-entry]")
    button(gm, "Start Bridge").click()
    gm.wait_for_url(links["GM"])
    expect(mira.locator("body")).to_contain_text("Toll Troll")
    assert list(table["foes"]) == ["Mudling1", "Mudling2", "Mudling3", "Toll Troll"]
    assert list(table.json("encounter list")["encounters"]) == ["Later"]
    assert "Bridge" not in mira.content()
