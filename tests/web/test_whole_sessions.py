"""Whole sessions of play in the browser, by taps alone and by the keyboard alone."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.driver import ROOT, Driver
from tests.web.screens import LAPTOP, EmptyFolder, button, crowded, real_dice, submit

FOCUSED_LABEL = "document.activeElement.ariaLabel ?? document.activeElement.textContent.trim()"


# Makes a network of one machine, whose address a home router might have given, and runs a command.
OWN_NETWORK = """
ip link set lo up && ip link add wifi type veth peer name router &&
ip address add 192.168.7.2/24 dev wifi && ip link set wifi up && ip link set router up && exec "$@"
"""
IN_OWN_NETWORK = "LEDGER_TEST_OWN_NETWORK"


def run_in_a_network_of_its_own(test):
    isolated = ["unshare", "--map-root-user", "--net", "sh", "-c", OWN_NETWORK, "sh"]
    if not shutil.which("unshare") or subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("this needs a network namespace: install iproute2, on Linux")
    again = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", test]
    environment = os.environ | {IN_OWN_NETWORK: "yes", "PYTEST_ADDOPTS": ""}
    run = subprocess.run(
        isolated + again, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8"
    )
    assert "1 passed" in run.stdout, run.stdout + run.stderr


def make_a_character(phone, name):
    """Take each step's suggestion, where it has one."""
    steps = {
        "a class": (),
        "subclass": ("Pilot",),
        "ancestry": ("Otterkin",),
        "community": ("Stiltborn",),
        "traits": (),
        "called": {"Name": name},
        "Experiences": {"Experience 1": "Sailor", "Experience 2": "Cook"},
        "primary weapon": (),
        "secondary weapon": ("Barrel Lid",),
        "armor": (),
        "domain cards": ("Wick Trimmer", "Slack Water"),
    }
    for title, answers in steps.items():
        expect(phone.get_by_role("heading", level=1)).to_contain_text(title, ignore_case=True)
        for answer in answers:
            if isinstance(answers, dict):
                phone.get_by_label(answer).fill(answers[answer])
            else:
                phone.locator(".option-name", has_text=answer).tap()
        button(phone, "Next").tap()
    button(phone, f"Add {name} to the party").tap()
    phone.wait_for_selector("body.live[data-entry]")


def test_an_evening_from_an_empty_folder_to_its_recap_by_the_rooms_links(request, serve, visit):
    if IN_OWN_NETWORK not in os.environ:
        return run_in_a_network_of_its_own(request.node.nodeid)

    def go_to(name):
        gm.get_by_role("link", name=name, exact=True).first.click()
        expect(gm.locator("nav [aria-current]")).to_have_text(name)
        gm.wait_for_selector("body[data-entry]")

    served = serve(EmptyFolder(), "--host", "0.0.0.0", "--port", "0")
    assert served.origin.startswith("http://192.168.7.2:")
    gm = visit(served.links["GM"], LAPTOP, live=False)
    gm.get_by_label("Its name").fill("The Fens")
    button(gm, "Start the campaign").click()
    go_to("Prepare")
    gm.locator("[type=file]").set_input_files(
        ROOT / "ledger/games/daggerheart/importers/sample.toml"
    )
    button(gm, "Add the file").click()
    expect(gm.locator("body")).to_contain_text("6 adversaries")
    gm.keyboard.press("Escape")
    go_to("Links")
    button(gm, "Invite a player").click()
    mira = visit(gm.get_by_label("Link for Invitation").first.input_value(), live=False)
    make_a_character(mira, "Mira")

    go_to("Prepare")
    gm.get_by_role("searchbox").fill("toll troll")
    gm.keyboard.press("Enter")
    expect(gm.locator("#stat-block")).to_contain_text("Sweep")
    button(gm, "Add to Encounter 1").click()
    expect(gm.locator("#budget")).to_contain_text("4 of")
    go_to("Table")
    button(gm, "Start a session").click()
    submit(gm)
    assert "Troll" not in mira.content()
    button(gm, "Start Encounter 1").click()

    table = Driver("the-fens.ledger")
    button(mira, "Attack: Toll Troll").tap()
    real_dice(mira, 12, 11)
    submit(mira)
    button(mira, "Roll damage").tap()
    expect(mira.locator("#answer")).to_contain_text("Checked on this device")
    expect(gm.locator("#latest")).to_contain_text("Toll Troll takes")

    button(gm, "Attack: Toll Troll").click()
    real_dice(gm, 19)
    submit(gm)
    button(gm, "Real dice or options: Roll damage").click()
    real_dice(gm, 7)
    submit(gm)
    hurt = table["Mira.hp.marked"]
    button(mira, "Mark an Armor Slot 1 HP less").tap()
    expect(mira.locator("#answer")).to_contain_text("Armor")
    assert (table["Mira.hp.marked"], table["Mira.armor.marked"]) == (hurt - 1, 1)

    button(gm, "Rest", exact=True).click()
    gm.get_by_label("Long", exact=True).check()
    submit(gm)
    button(mira, "Tend to wounds").tap()
    expect(gm.locator("#underway")).to_contain_text("Mira: clears")
    button(gm, "Finish the rest").click()
    expect(gm.locator("dialog")).to_contain_text("not taken")
    submit(gm)
    expect(mira.locator("#due button")).to_have_count(0)
    assert table["Mira.hp.marked"] == 0

    button(gm, "End the session").click()
    gm.get_by_role("link", name="Recap, receipt and backup").click()
    expect(gm.get_by_label("The recap, as text")).to_have_value(re.compile("Toll Troll"))
    with gm.expect_download() as download:
        gm.get_by_role("link", name="Download a backup").click()
    download.value.save_as("kept.bak")
    assert Driver("kept.bak").json("verify")["entries"] == table["entry"]
    return None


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
