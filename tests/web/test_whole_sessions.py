"""Whole sessions of play in the browser, by taps alone and by the keyboard alone."""

import pytest
from playwright.sync_api import expect

from tests.support.driver import ROOT, Driver
from tests.web.screens import LAPTOP, EmptyFolder, button, crowded, first_box, real_dice, submit

FOCUSED_LABEL = "document.activeElement.ariaLabel ?? document.activeElement.textContent.trim()"


def choose(page, name):
    page.locator("dialog[open]").get_by_label(name, exact=True).first.check()


def test_from_an_empty_folder_to_a_fight_and_a_rest(serve, visit):
    gm = visit(serve(EmptyFolder()).links["GM"], LAPTOP, live=False)
    gm.get_by_label("Its name").fill("The Fens")
    button(gm, "Start the campaign").click()
    gm.get_by_role("link", name="Fill the library").click()
    gm.wait_for_selector("body[data-entry] [data-upload]")
    gm.locator("[type=file]").set_input_files(
        ROOT / "ledger/games/daggerheart/importers/sample.toml"
    )
    button(gm, "Add the file").click()
    expect(gm.locator("main")).to_contain_text("6 adversaries")
    gm.get_by_role("link", name="See what was added").click()
    gm.wait_for_selector("body[data-entry] a:has-text('From sample.toml')")
    button(gm, "Add to the library").click()
    sack = b'[{"name": "Sack", "difficulty": 8, "hp": 3}]'
    gm.locator("[type=file]").set_input_files({"name": "a.json", "mimeType": "", "buffer": sack})
    button(gm, "Add the file").click()
    expect(gm.get_by_text("Check Sack: it has no thresholds")).to_be_visible()
    gm.goto(gm.url.partition("library?")[0])
    gm.wait_for_selector("body[data-entry]")
    button(gm, "Add a character").click()
    for name, value in (("name", "Mira"), ("thresholds", "7/14"), ("armor", "2")):
        gm.locator(f"[name={name}]").fill(value)
    choose(gm, "Ranger")
    gm.locator("[data-key=strength]").fill("+40")
    submit(gm)
    button(gm, "Add adversaries").click()
    gm.locator("[name=name]").fill("Toll Troll")
    submit(gm)
    button(gm, "Toll Troll", exact=True).click()
    expect(gm.locator("dialog .text").first).to_be_visible()
    gm.goto(gm.url + "links")
    mira = visit(gm.get_by_label("Link for Mira", exact=True).input_value())
    gm.get_by_role("link", name="Table").click()

    table = Driver("the-fens.ledger")
    button(mira, "Attack: Toll Troll").tap()
    submit(mira)
    button(mira, "Roll damage", exact=False).tap()
    expect(mira.locator("#answer")).to_contain_text("Checked on this device")
    expect(gm.locator("#latest")).to_contain_text("Toll Troll takes")
    fear = table["fear"]
    first_box(gm, "Spend Fear").click()
    expect(gm.locator("#answer")).to_contain_text(f"Fear {fear} → {fear - 1}")

    button(gm, "Attack: Toll Troll").click()
    real_dice(gm, 19)
    submit(gm)
    button(gm, "Real dice or options: Roll damage").click()
    real_dice(gm, 5)
    submit(gm)
    button(mira, "Mark an Armor Slot 1 HP less").tap()
    expect(mira.locator("#due button")).to_have_count(0)
    assert table["Mira.hp.marked"] == 1
    assert table["Mira.armor.marked"] == 1

    gm.locator("#line").fill("short rest")
    gm.locator("#search-results").get_by_role("button", name="Take a short rest").click()
    button(mira, "Tend to wounds").tap()
    expect(gm.locator(".underway")).to_contain_text("Mira: clears")
    button(gm, "Finish the rest").click()
    expect(mira.locator("#due button")).to_have_count(0)
    assert table["Mira.hp.marked"] == 0
    assert table["short_rests"] == 1
    assert table.json("verify")["entries"] == table["entry"]


def test_by_keyboard_alone(serve, visit):
    def reach(label):
        for _ in range(120):
            gm.keyboard.press("Tab")
            if gm.evaluate(FOCUSED_LABEL).startswith(label):
                return
        pytest.fail(f"Tab never reaches {label}")

    table = crowded(characters=1, moths=1)
    gm = visit(serve(table).links["GM"], LAPTOP)
    reach("Tick Flood")
    gm.keyboard.press("Enter")
    expect(gm.locator("#answer")).to_contain_text("Flood")
    reach("Mark Stress, Mira")
    gm.keyboard.press("Space")
    expect(gm.locator("#answer")).to_contain_text("Mira marks 1 Stress")
    assert gm.evaluate(FOCUSED_LABEL) == "Mark Stress, Mira"
    reach("Attack: Toll Troll")
    gm.keyboard.press("Enter")
    gm.wait_for_selector("dialog[open] .form")
    reach("Attack")
    gm.keyboard.press("Enter")
    expect(gm.locator("#answer")).to_contain_text("Toll Troll attacks Mira")
    gm.keyboard.type('/note "the key is in the room #spoiler" --secret\n')
    expect(gm.locator("#answer")).to_contain_text("room #spoiler")
    gm.keyboard.type("status\n")
    expect(gm.locator("dialog .report")).to_contain_text("Witherwild")
    gm.keyboard.press("Escape")
    gm.keyboard.press("ArrowUp")
    expect(gm.locator("#line")).to_have_value("status")
    assert "room" not in table.when("log --players")
