"""From an invitation to a character and their next level, by taps, in real Chromium."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ledger.web.walkthroughs import links_for
from tests.support.driver import Driver
from tests.web.screens import LAPTOP, button, double_tap


def test_a_player_makes_a_character_and_levels_up(serve, visit):
    def at(title, *, axe=False):
        expect(phone.get_by_role("heading", level=1)).to_have_text(title)
        if axe:
            assert Axe().run(phone).response["violations"] == []

    def choose(title, *names, then_next=True, axe=False):
        at(title, axe=axe)
        for name in names:
            phone.locator(".option-name", has_text=name).tap()
        if then_next:
            button(phone, "Next").tap()

    table = Driver().given("new Marsh", "library add --sample")
    gm = visit(serve(table).links["GM"] + "links", LAPTOP)
    button(gm, "Invite a player").click()
    link = gm.get_by_label("Link for Invitation").first.input_value()

    phone = visit(link, live=False)
    choose("Choose a class", axe=True)
    choose("Choose a Ferryman subclass", "Pilot")
    at("Choose an ancestry")
    phone.go_back()
    expect(phone.get_by_label("Pilot")).to_be_checked()
    choose("Choose a Ferryman subclass")
    choose("Choose an ancestry", "Otterkin")
    choose("Choose a community", "Stiltborn")
    choose("Set your traits")
    phone.get_by_label("Name").fill("Fern")
    button(phone, "Next").tap()
    at("Experiences for Fern", axe=True)
    phone.get_by_label("Experience 1").fill("Sailor")
    phone.get_by_label("Experience 2").fill("Cook")
    phone.wait_for_url("**=Cook")
    phone.reload()
    button(phone, "Next").tap()
    choose("Choose a primary weapon")
    choose("Choose a secondary weapon", "Barrel Lid")
    choose("Choose armor")
    choose("Choose 2 domain cards", "Wick Trimmer", then_next=False)
    expect(button(phone, "Choose 1 more")).to_be_disabled()
    choose("Choose 2 domain cards", "Sea Legs", "Slack Water", then_next=False)
    double_tap(phone, button(phone, "Next"), 150)
    at("Fern", axe=True)
    assert table["characters"] == {}
    button(phone, "Add Fern to the party").tap()
    phone.wait_for_url(link)
    expect(gm.get_by_label("Link for Fern").first).to_have_value(link)

    with table.open() as campaign:
        [level_up] = links_for(campaign.game, campaign.state(), "Fern")
    phone.emulate_media(color_scheme="dark")
    phone.goto(link + level_up.href)
    phone.get_by_label("Experience 3").fill("Scout")
    button(phone, "Next").tap()
    choose("Level 2: the first advancement", "two traits", then_next=False, axe=True)
    choose("Raise two traits", "Agility", "Finesse")
    choose("Level 2: the second advancement", "Evasion", then_next=False)
    choose("Choose a domain card", "False Dawn")
    at("Fern reaches level 2", axe=True)
    expect(phone.locator(".walk-figures")).to_contain_text("12 → 13")
    button(phone, "Go up to level 2").tap()
    phone.wait_for_url(link)
    assert (table["Fern.level"], table["Fern.traits.finesse"], table["Fern.evasion"]) == (2, 3, 13)
    assert table["Fern.loadout"] == ["False Dawn", "Sea Legs", "Slack Water"]
