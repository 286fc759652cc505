"""A short evening of each of the smaller games, played by taps alone."""

import math
import re

from playwright.sync_api import expect

from tests.support.driver import Driver
from tests.web.screens import LAPTOP, middle


class Evening:
    """A new campaign, with the GM at a laptop and one player on a phone."""

    def __init__(self, serve, visit, game):
        self.table = Driver().given(f"new Test --game {game}")
        self.visit = visit
        self.gm = visit(serve(self.table).links["GM"], LAPTOP)
        self.screens = [self.gm]
        self.last_spot = (0, 0)

    def seat(self, name):
        links = self.visit(self.gm.url + "links", beside=self.gm)
        url = links.get_by_label(f"Link for {name}", exact=True).input_value()
        links.close()
        self.screens.append(self.visit(url))
        return self.screens[-1]

    def tap(self, page, label, *, faces=(), **fields):
        """Tap a button, fill in any form that it opens, and wait for every screen to follow."""
        entry = int(page.locator("body").get_attribute("data-entry"))
        control = page.get_by_role("button", name=re.compile(rf"^(✓ )?{label}")).first
        if control.get_attribute("data-asks") is None:
            self.click(page, control)
        else:
            self.click(page, control)
            self.fill_in(page, faces, fields)
            self.click(page, page.locator("dialog[open] .form > button"))
        for screen in self.screens:
            screen.wait_for_selector(f"body[data-entry='{entry + 1}']")
        page.wait_for_selector("dialog:not([open])", state="attached")

    def click(self, page, control):
        spot = middle(control)
        if math.dist(spot, self.last_spot) < 30:
            page.wait_for_timeout(700)  # or the page would take it for a double tap
        self.last_spot = spot
        control.click()

    def fill_in(self, page, faces, fields):
        form = page.locator("dialog[open] .form")
        form.wait_for()
        for name, value in fields.items():
            inputs = form.locator(f"[name={name}]")
            if inputs.first.is_hidden():
                form.get_by_text("More options").click()
            if inputs.first.get_attribute("type") in ("radio", "checkbox"):
                form.locator(f"[name={name}][value='{value}']").check()
            else:
                inputs.fill(str(value))
        if faces:
            form.get_by_text("Real dice").click()
            expect(form.locator(".slots button")).to_have_count(len(faces))
            for face in faces:
                form.locator(".keys").get_by_role("button", name=str(face), exact=True).click()

    def end(self):
        self.tap(self.gm, "End the session")
        expect(self.gm.get_by_role("link", name="Recap, receipt and backup")).to_be_visible()
        assert self.table.json("verify")["entries"] == self.table["entry"]


def test_an_evening_of_fallen_empire(serve, visit):
    evening = Evening(serve, visit, "fallen-empire")
    gm, tap = evening.gm, evening.tap
    tap(gm, "Add a character", name="Oda", mental=3, coins=1)
    oda = evening.seat("Oda")
    tap(gm, "Start a session")
    tap(gm, "Harm: Oda", level="moderate", wound="cracked ribs")
    tap(oda, "Mental 2 dice", faces=(6, 3))
    expect(oda.locator("#answer .green .outcome-word")).to_have_text("Full success")
    tap(gm, "Start downtime")
    tap(oda, "Work", ability="physical")
    expect(oda.locator("#answer .advice")).to_have_count(0)
    tap(gm, "Pay for it", amount=2)
    tap(oda, "Train")
    tap(oda, "Restock for 1 coin", items="rope")
    tap(gm, "End downtime")
    evening.end()
    assert evening.table["Oda.coins"] == 2
    assert evening.table["Oda.equipment"] == {"rope": "ready"}


def test_an_evening_of_freedom_fantasies(serve, visit):
    evening = Evening(serve, visit, "freedom-fantasies")
    gm, tap = evening.gm, evening.tap
    tap(gm, "Add a character", name="Ilse", hp=8, mana=3)
    ilse = evening.seat("Ilse")
    tap(gm, "Start a session")
    tap(ilse, "Roll the d20", vs=12, advantage=1, faces=(3, 14))
    expect(ilse.locator("#answer .total")).to_have_text("14")
    tap(gm, "Damage: Ilse", amount=9)
    expect(ilse.locator("#mine .badge")).to_have_text("wounded")
    tap(gm, "Rest", length="long")
    tap(ilse, "Camp")
    expect(ilse.locator("#due [aria-pressed=true]")).to_contain_text("Camp")
    tap(gm, "Finish the rest", without="Ilse")
    evening.end()
    assert (evening.table["Ilse.damage"], evening.table["Ilse.stress"]) == (0, 4)


def test_an_evening_of_jackrealms(serve, visit):
    evening = Evening(serve, visit, "jackrealms")
    gm, tap = evening.gm, evening.tap
    tap(gm, "Add a character", name="Pim", items="torch")
    pim = evening.seat("Pim")
    tap(gm, "Start a session")
    tap(pim, "Bet 2", action="sneak")
    expect(pim.locator("#answer .playing-card")).to_have_count(4)
    expect(pim.locator("#answer .face-down")).to_have_count(1)
    tap(pim, "Stand")
    expect(pim.locator("#answer .face-down")).to_have_count(0)
    tap(gm, "Start downtime")
    tap(pim, "Plan", bet=1, cards="K,Q", dealer="10,8")
    tap(pim, "Ask the dealer", question="Which door is warm?")
    tap(gm, "Answer$", answer="The left one")
    expect(pim.locator("#latest")).to_contain_text("The left one")
    tap(gm, "End downtime Pim's plan takes no chip")
    expect(gm.locator("#due button")).to_have_count(0)
    evening.end()


def test_an_evening_of_a_game_that_is_set_up_by_taps(serve, visit):
    evening = Evening(serve, visit, "other")
    gm, tap = evening.gm, evening.tap

    def set_up(label, **fields):
        evening.click(gm, gm.get_by_role("button", name="Set-up"))
        tap(gm, label, **fields)

    set_up("Add rests", names="Short, Long")
    set_up("Add numbers", names="Dex", default=2)
    set_up("Add a track", name="HP", holders="everyone", max=6, rests="Long", state="down")
    set_up("Save a roll", name="Sneak", formula="2d6+dex", bands="miss, 7 mixed, 10 hit")
    set_up("Change Sneak", bands="miss, 7-8 mixed, 9+ hit")
    tap(gm, "Add a character", name="Mira")
    mira = evening.seat("Mira")
    tap(gm, "Start a session")
    tap(mira, "Sneak", faces=(3, 4))
    expect(mira.locator("#answer .green .outcome-word")).to_have_text("Hit")
    tap(gm, "Add adversaries", name="Ogre")
    tap(gm, "Lose$", who="Mira", amount="2d6", faces=(6, 1))
    expect(mira.locator("#mine .badge")).to_have_text("down")

    evening.click(mira, mira.get_by_role("button", name="Ogre"))
    evening.click(mira, mira.locator("dialog[open]").get_by_role("button", name="Lose", exact=True))
    evening.fill_in(mira, (), {"amount": 4})
    evening.click(mira, mira.locator("dialog[open] .form > button"))
    tap(mira, "Ask the GM")
    tap(gm, "Approve")
    assert evening.table["foes.Ogre.tracks.HP.value"] == 2
    expect(mira.locator(".foe .gauge")).to_have_count(0)

    tap(gm, "Rest", rest="Long")
    tap(gm, "Finish the rest")
    evening.end()
    assert (evening.table["Mira.tracks.HP.value"], evening.table["Mira.conditions"]) == (6, [])
