"""docs/checker.html, opened from the disk in a real browser that has no network."""

import json
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from ledger import games
from ledger.campaign import Campaign, Refusal, Submission
from ledger.core import commands, entry
from ledger.core.vocabulary import declared
from ledger.kit.split import split
from ledger.mechanics.notes import RollDice
from tests.support.driver import FROZEN, ROOT, Driver, read, thawed, write
from tests.support.forgeries import DRAWS, FORGERIES, FORMAT, RULES, caught_with, played
from tests.support.forgery import exported, forged, other_face, verdict
from tests.support.improvise import Improviser

PAGE = ROOT / "docs" / "checker.html"


class Checker:
    """Drives the checker's page."""

    def __init__(self, page):
        self.page = page

    def open(self, name):
        self.page.set_input_files("#file", [])
        self.page.set_input_files("#file", Path(name).resolve())
        self.page.wait_for_selector("#verdict:not([data-verdict=checking])")
        return self.verdict

    def check(self, lines):
        return self.open(write("check.jsonl", "\n".join(lines) + "\n"))

    def answer(self, field, text, shown):
        """Type in a field, and wait for the worker's answer to change what is shown."""
        self.page.evaluate("(id) => document.getElementById(id).replaceChildren()", shown)
        self.page.fill(field, text)
        self.page.wait_for_selector(f"#{shown}:not(:empty)")
        return self.text(f"#{shown}")

    def receipts(self, text):
        self.answer("#receipts", text, "sentence")
        return self.verdict

    def look_up(self, number):
        return self.answer("#number", str(number), "roll")

    @property
    def verdict(self):
        return self.page.get_attribute("#verdict", "data-verdict")

    def text(self, selector="main"):
        return " ".join(re.sub("[\u2068\u2069]", "", self.page.inner_text(selector)).split())

    def agrees_with_verify(self, name):
        verified = json.loads(Driver().run(["verify", name, "--json"]).out)
        assert self.open(name) == "sound", self.text()
        checked = self.page.evaluate("found")
        assert checked["entries"] == verified["entries"]
        drawn = checked["rolls"]["proved"] + checked["rolls"]["secret"]
        assert drawn == verified["sealed_rolls"] + verified["secret_rolls"]
        assert checked["resealed"] == verified["resealed"]
        assert checked["untraced"] == verified["unchecked"]


@pytest.fixture(scope="module")
def phone(browser):
    context = browser.new_context(viewport={"width": 360, "height": 740}, offline=True)
    yield context.new_page()
    context.close()


@pytest.fixture
def checker(phone):
    faults = []

    def requested(request):
        if request.url != PAGE.as_uri() and not request.url.startswith(("blob:", "data:")):
            faults.append(request.url)

    listeners = {
        "request": requested,
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
    }
    for event, listener in listeners.items():
        phone.on(event, listener)
    phone.goto(PAGE.as_uri())
    assert faults == []
    yield Checker(phone)
    for event, listener in listeners.items():
        phone.remove_listener(event, listener)
    assert faults == []


@pytest.mark.representative
def test_a_sound_export_says_what_was_proved_and_what_was_not(checker, table):
    assert checker.check(played(table)) == "sound"
    assert checker.text("#sentence") == (
        "“Test” has 12 entries in an unbroken chain. "
        "The dice of 2 rolls are proved. The dice of 1 roll are taken on trust."
    )
    assert "1 secret roll used" in checker.text("#checked")
    unchecked = checker.text("#unchecked")
    for words in ("The rules", "Only a receipt", "1 roll typed in", "hidden part of 1 entry"):
        assert words in unchecked


@pytest.mark.parametrize("name", caught_with(DRAWS, FORMAT))
def test_a_forgery_is_named_as_verify_names_it(checker, table, name):
    forgery = FORGERIES[name]
    assert checker.check(forgery.make(table)) == "damaged"
    assert re.match(rf"Entry (#\d+ reveals that )?#{forgery.entry} ", checker.text("#sentence"))


@pytest.mark.parametrize("name", caught_with(RULES))
def test_a_forgery_that_takes_the_rules_to_catch_is_disclaimed_and_shows_against_a_receipt(
    checker, table, name
):
    assert checker.check(FORGERIES[name].make(table)) == "sound"
    assert checker.text("#unchecked").startswith("The rules: ")
    assert checker.receipts(table.json("receipt")["receipt"]) == "mismatch"


def test_a_receipt_shows_a_lost_tail_and_pins_only_what_came_before_it(checker, table):
    early = table.json("receipt")["receipt"]
    lines = played(table)
    late = table.json("receipt")["receipt"]
    checker.check(lines)
    assert checker.receipts(early) == "sound"
    assert "what came after #4" in checker.text("#unchecked")
    chat = f"GM, 21:04: `#{early.upper()}`\nGM, 23:10: {late.replace(':', ' : ')}."
    assert checker.receipts(chat) == "sound"
    assert "The receipts for #4 and #12 match." in checker.text("#checked")
    assert checker.check(lines[:-1]) == "mismatch"
    assert "Entry #12 is missing" in checker.text()
    assert "The receipt for #4 does match." in checker.text()


def test_a_mistyped_receipt_is_never_passed_over(checker, table):
    receipt = table.json("receipt")["receipt"]
    checker.check(exported(table))
    for typed in (
        "hello",
        receipt[:12],
        receipt[2:],
        f"0:{receipt[2:]}",
        f"{receipt} {receipt[:12]}",
    ):
        assert checker.receipts(typed) == "no receipt", typed
    assert checker.receipts(" ") == "sound"


@pytest.mark.parametrize(
    ("number", "change"),
    [
        (1, lambda entry: entry["command"].update(format=2)),
        (6, lambda entry: entry.update(engine=99) or other_face(entry["dice"][0])),
        (6, lambda entry: entry.update(rules=99)),
        (6, lambda entry: entry.update(witness="Mira")),
        (6, lambda entry: entry["draw"].update(beacon="00")),
        (6, lambda entry: entry["dice"][0].__setitem__(3, "filmed")),
        (11, lambda entry: entry["revised"][0].update(constructor=1)),
    ],
)
def test_an_entry_from_a_newer_release_is_too_new_and_never_damaged(checker, table, number, change):
    lines = forged(played(table), number, change)
    assert "too new" in verdict(lines).said
    assert checker.check(lines) == "too new"
    assert checker.text("#sentence").startswith(f"Entry #{number} ")
    assert "damage" not in checker.text().lower()


def test_the_chain_and_a_receipt_are_still_checked_past_what_is_too_new(checker, table):
    lines = forged(played(table), 6, lambda entry: entry.update(engine=99))
    checker.check(lines)
    assert checker.receipts(f"12:{json.loads(lines[-1])['hash'][:32]}") == "too new"
    assert "The receipt for #12 matches." in checker.text("#checked")
    assert checker.check([*lines[:-1], lines[-1].replace("end", "and")]) == "damaged"


def test_the_page_knows_all_that_this_release_stores(checker):
    """If this fails, add the new field or revision to docs/checker.html, or it says "too new"."""
    shapes = {
        "ENTRY": entry.Entry,
        "STEP": entry.Step,
        "PART": entry.Part,
        "POINTERS": entry.Pointers,
        "POSITION": entry.Position,
        "DRAW": entry.Draw,
    }
    stored = {
        name: sorted({*struct.__struct_fields__} - {"hidden", "hash"})
        for name, struct in shapes.items()
    }
    stored |= {
        "CARRIED": sorted(entry.Carried.__struct_fields__),
        "FORMAT": commands.FORMAT,
        "ENGINE": commands.ENGINE,
        "RULES": max(games.load(game).revision for game in games.GAMES),
        "ORIGINS": sorted(entry.Origin.__args__),
        "ON_RECORD": sorted(declared(commands.OnRecord, [commands])),
    }
    known = checker.page.evaluate(
        "(names) => new Function(`let onmessage; ${checks.textContent}; return {${names}}`)()",
        list(stored),
    )
    known = {name: value if type(value) is int else sorted(value) for name, value in known.items()}
    assert known == stored


@pytest.mark.parametrize("name", sorted(path.stem for path in FROZEN.glob("*.ledger")))
def test_a_campaign_from_the_first_release_is_sound_and_plays_on(checker, name):
    table = thawed(name).given(
        "dice d20", "undo", "export players.jsonl --with-withdrawn", "export gm.jsonl --gm"
    )
    checker.agrees_with_verify("gm.jsonl")
    checker.agrees_with_verify("players.jsonl")
    assert checker.receipts(table.json("receipt")["receipt"]) == "sound"


def test_an_old_reveal_without_its_draw_is_not_proved_until_the_gm_shows_it(checker):
    table = thawed("daggerheart-whole")
    checker.check(exported(table))
    assert "The faces of #19" in checker.text("#unchecked")
    assert checker.check(exported(table.given("reveal 19 --with-note"))) == "sound"
    assert "#19" not in checker.text("#unchecked")


@pytest.mark.parametrize("game", games.GAMES)
def test_a_demo_is_sound_and_the_gms_export_comes_with_a_warning(checker, game):
    table = Driver().given(f"demo --game {game}", "note plot --secret")
    table.given("export players.jsonl", "export gm.jsonl --gm")
    for name in ("players.jsonl", "gm.jsonl"):
        checker.agrees_with_verify(name)
        assert ("Do not pass it to players" in checker.text()) == (name == "gm.jsonl")


def improvise_once(campaign, improviser):
    """Make one attempt at play, or at taking back, correcting or revealing something recent."""
    chance = improviser.chance

    def typed(*lines):
        return Submission.of(campaign.parse(split(chance.choice(lines))))

    recent = max(2, campaign.entry().n - int(chance.expovariate(0.3)))
    match chance.choice(["play", "play", "play", "roll", "correct", "other", "other"]):
        case "play":
            improviser.play_in(campaign)
        case "roll":
            campaign.submit(typed("dice d20+2d6 --secret", "dice 3d6+d20"))
        case "correct":
            instead = typed("dice d20+1", "dice d6", "dice 2d6", "dice 2d6 -d 1,2", "note none")
            campaign.submit(Submission(commands.Correct(recent, forgive=True), instead=instead))
        case "other":
            travel = "undo", "undo --steps 2", "redo", f"rewind {recent}", "cut otter", "reseal"
            reveals = f"reveal {recent}", f"reveal {recent}", f"reveal {recent} --with-note"
            campaign.submit(typed(*travel, *reveals, f"strike {recent} --forgive"))


@pytest.mark.parametrize("game", games.GAMES)
def test_random_play_with_corrections_and_reveals_is_never_accused(checker, game, monkeypatch):
    improviser = Improviser(games.load(game), random.Random(0))
    monkeypatch.setattr("os.urandom", improviser.chance.randbytes)
    table = Driver().given(f"new Random --game {game}")
    with table.open() as campaign:
        while campaign.entry().n < 400:
            with suppress(Refusal):
                improvise_once(campaign, improviser)
    table.given("export players.jsonl --with-withdrawn", "export gm.jsonl --gm")
    checker.agrees_with_verify("gm.jsonl")
    checker.agrees_with_verify("players.jsonl")
    assert min(checker.page.evaluate("[found.corrections, found.reveals]")) > 0


def test_a_long_export_is_followed_across_chunks_seals_and_salts(checker, table):
    with Campaign.open(table.location) as campaign:
        campaign.submit(Submission(RollDice("100d7"), salt="pépper", draw=campaign.next_draw()))
        campaign.atomically(lambda: [campaign.do(RollDice("d6")) for _ in range(2100)])
    lines = exported(table)
    checker.agrees_with_verify("players.jsonl")
    assert (
        checker.check(forged(lines, 2100, lambda entry: other_face(entry["dice"][0]))) == "damaged"
    )
    assert checker.text("#sentence").startswith("Entry #2100 ")


def test_a_roll_on_a_seal_of_its_own_is_taken_on_trust(checker, table):
    table.given("backup copy.ledger")
    checker.check(exported(Driver("copy.ledger").given("roll mira", "roll mira")))
    assert "1 roll are proved. The dice of 1 roll are taken on trust" in checker.text()
    assert "abandoned for a fresh one at #5" in checker.text("#unchecked")


def test_merged_dice_are_taken_on_trust_and_what_was_done_to_them_holds(checker, table):
    table.given("roll mira", "dice d20 --secret", "backup laptop.ledger", "roll bram")
    laptop = Driver("laptop.ledger").given("roll mira", "dice d8 --secret", "reveal 8", "reveal 6")
    laptop.given("dispute 5 cocked", "correct 5 'roll mira' --dice 9,4")
    merged = [json.loads(line)["public"] for line in exported(table.given("merge laptop.ledger"))]
    number = next(public["n"] for public in merged if public.get("carried") and public.get("dice"))
    table.given(f"correct {number} 'roll mira +1'", "undo --steps 2", "redo")
    table.given("export players.jsonl --force", "export gm.jsonl --gm")
    checker.agrees_with_verify("gm.jsonl")
    checker.agrees_with_verify("players.jsonl")
    assert "2 rolls merged from another copy" in checker.text("#unchecked")
    assert "Taken on trust: these faces were merged" in checker.look_up(number)


def test_a_roll_can_be_looked_up_with_what_a_correction_made_of_it(checker, table):
    face = table.json("dice d10000")["total"]
    table.given("correct 5 'dice d6' --dice 6", "dice d20 --secret")
    checker.check(exported(table))
    assert "put in place of the sealed ones of #5" in checker.text("#unchecked")
    answer = checker.look_up("#5")
    assert answer.startswith(f"#5 rolled {face} on a d10000. These faces are proved")
    assert answer.endswith("#6 changed it to 6 on a d6.")
    assert checker.look_up(7).startswith("A secret roll.")
    assert checker.look_up(8) == "There is no entry #8 in this file."


def test_an_export_is_read_as_people_save_it(checker, table):
    assert table.run(["note", '"public":{"a\\": [1, ]} \u2028 é 🎲 \\']).code == 0
    table.when("export players.jsonl")
    text = read("players.jsonl")
    for saved in ("\ufeff" + text, text.replace("\n", "\r\n\r\n"), text.rstrip("\n")):
        checker.agrees_with_verify(write("saved.txt", saved))


def test_a_second_entry_on_a_line_cannot_stand_in_for_the_hashed_one(checker, table):
    *lines, last = exported(table.given("dice d6 -d 1"))
    twin = json.dumps(json.loads(last)["public"] | {"dice": [["", 6, 6, "typed"]]})
    assert checker.check([*lines, f'{last[:-1]},"public":{twin}}}']) == "damaged"


def test_another_kind_of_file_is_not_called_damaged(checker, table):
    Path("wide.jsonl").write_text("\n".join(exported(table)), encoding="utf-16")
    others = (write("empty.jsonl", "\n"), write("a.json", '{"a":1}'), "wide.jsonl", table.location)
    assert {checker.open(name) for name in others} == {"no export"}


def test_a_name_stays_text_and_fits_a_phone(checker):
    name = "<img src=x onerror=alert(1)>" + "W" * 70
    assert Driver().run(["new", name]).code == 0
    checker.check(exported(Driver()))
    assert name[:40] in checker.text("#sentence")
    assert checker.page.locator("img").count() == 0
    assert checker.page.evaluate("document.documentElement.scrollWidth") <= 360


def test_held_dice_that_are_spent_on_a_roll_are_no_tampering(checker, table):
    table.given("hold mira Rally 2d6", "roll mira --adv", "boost mira rally", "boost mira rally")
    table.given("reroll hope", "export players.jsonl")
    checker.agrees_with_verify("players.jsonl")
    assert "Altered" not in checker.text()
