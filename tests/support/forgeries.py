"""The forged exports that every verifier is held to: `verify`, the stranger and the checker page.

Each is made from a `table`, and names the entry that has to be blamed.
"""

import json
from collections.abc import Callable
from typing import NamedTuple

from tests.support import stranger
from tests.support.driver import read
from tests.support.forgery import compact, exported, forged, other_face

# What it takes to catch one: the chain and the draws, all of docs/format.md, or a game's rules.
DRAWS, FORMAT, RULES = "draws", "format", "rules"


class Forgery(NamedTuple):
    make: Callable
    entry: int
    needs: str
    fault: str = ""  # how `verify` goes on from the entry's number


def played(table):
    """A players' export. #6 and #10 are sealed, #7 is typed, #8 is secret, #11 corrects #6."""
    table.given(
        "cut otter", "roll mira --adv", "roll bram 9,4", "dice d20 --secret", "undo", "roll bram"
    )
    return exported(table.given('correct 6 "roll mira --dis"', "note end"))


def harmed(entry, harm):
    return Forgery(lambda table: harm(played(table)), entry, DRAWS)


def changed(entry, needs, change):
    """One entry is changed, and every hash is made right again."""
    return Forgery(lambda table: forged(played(table), entry, change), entry, needs)


def swap_roles(entry):
    hope, fear, *_ = entry["dice"]
    hope[0], fear[0] = fear[0], hope[0]


def hidden_second_try(table):
    lines = exported(table.given("roll mira", "undo", "roll mira"))
    return forged(lines, 7, lambda entry: entry.pop("repeats"))


def wider_envelope(table):
    first, second, *_ = exported(table)
    return [first, second[:-1] + ',"more":1}']


def altered_secret(table):
    table.given("note poison --secret", "export gm.jsonl --gm")
    return read("gm.jsonl").replace("poison", "potion").splitlines()


def revealed(table, *, corrected=False):
    table.given("dice d100 --secret", *["correct 5 'dice d100+1'"] * corrected)
    return exported(table.given("reveal 5"))


def disclosure_forged(lines, holder, change):
    """The last line's reveal, and the step that committed to it, changed together."""
    part = json.loads(json.loads(lines[-1])["public"]["disclosed"])
    change(part)
    if holder:
        hashed = stranger.hexdigest(compact(part))
        lines = forged(lines, holder, lambda e: e.get("revised", [e])[0].update(part=hashed))
    return forged(lines, len(lines), lambda entry: entry.update(disclosed=compact(part)))


def luckier(part):
    other_face(part["dice"][0])
    face, event = part["dice"][0][2], part["events"][0]
    more = event["expression"].endswith("1")
    event.update(working=f"{face}{' + 1' * more}", total=face + more)


def higher_total(part):
    part["events"][0].update(total=200)


def swapped_behind_a_secret(number):
    """The secret stops a players' copy from being decided again, so only the dice can tell."""

    def swap(entry):
        hope, fear = entry["revised"][0]["dice"]
        hope[2], fear[2] = fear[2], hope[2] % 12 + (hope[2] == fear[2]) or 12

    def make(table):
        table.given("roll mira --dice 3,9", "note plot --secret", "reroll hope", "reroll fear")
        return forged(exported(table.given("correct 5 'roll mira +1'")), number, swap)

    return Forgery(make, number, DRAWS, "gives #5 a die")


def as_imported(entry):
    for die in entry["revised"][0]["dice"]:
        die[2:] = die[1], "imported"


def rerolled_as_imported(table):
    return forged(exported(table.given("roll mira", "reroll hope")), 6, as_imported)


def rerolled_as_imported_behind_a_secret(table):
    table.given("roll mira", "note plot --secret", "reroll hope")
    return forged(exported(table), 7, as_imported)


def skipped_draw(table):
    """The roll that is kept has the draw after one that was taken out of the log."""
    lines = exported(table.given("dice d20", "dice d20"))
    later = json.loads(lines[5])["public"]
    proof = {key: later[key] for key in ("dice", "events", "draw", "position")}
    return forged(lines[:5], 5, lambda entry: entry.update(proof))


NOTHING = "00" * 32
FORGERIES = {
    "edited text": harmed(5, lambda lines: [line.replace("otter", "other") for line in lines]),
    "lost line": harmed(7, lambda lines: lines[:6] + lines[7:]),
    "lost start": harmed(1, lambda lines: lines[1:]),
    "lines swapped": harmed(6, lambda lines: [*lines[:5], lines[6], lines[5], *lines[7:]]),
    "line repeated": harmed(8, lambda lines: [*lines[:7], lines[6], *lines[7:]]),
    "one hash made right": harmed(
        8, lambda lines: forged(lines, 7, lambda entry: entry.update(by="X"))[:7] + lines[7:]
    ),
    "sealed face": changed(6, DRAWS, lambda entry: other_face(entry["dice"][2])),
    "draw": changed(6, DRAWS, lambda entry: entry["draw"].update(value=NOTHING)),
    "no draw": changed(6, DRAWS, lambda entry: entry.pop("draw")),
    "roles swapped": changed(6, DRAWS, swap_roles),
    "typed as sealed": changed(7, DRAWS, lambda entry: entry["dice"][0].__setitem__(3, "sealed")),
    "secret draw": changed(8, DRAWS, lambda entry: entry["draw"].update(digest=NOTHING)),
    "position": changed(7, DRAWS, lambda entry: entry["position"].update(draw=9)),
    "draw skipped": Forgery(skipped_draw, 5, DRAWS),
    "corrected face": changed(11, DRAWS, lambda entry: other_face(entry["revised"][0]["dice"][2])),
    **{f"dice swapped by #{n}": swapped_behind_a_secret(n) for n in (7, 8, 9)},
    "altered secret": Forgery(altered_secret, 5, DRAWS, "has a hidden part"),
    "reveal of something else": Forgery(
        lambda table: disclosure_forged(revealed(table), 0, luckier), 6, DRAWS, "reveals something"
    ),
    "cut phrase": changed(5, FORMAT, lambda entry: entry["command"].update(phrase="other")),
    "older rules": changed(7, FORMAT, lambda entry: entry.update(rules=0)),
    "strike by a roll": changed(7, FORMAT, lambda entry: entry.update(struck=[6])),
    "base of a roll": changed(7, FORMAT, lambda entry: entry.update(base=3)),
    "base of an undo": changed(9, FORMAT, lambda entry: entry.update(base=4)),
    "undo pointer": changed(7, FORMAT, lambda entry: entry["pointers"].update(undo=2)),
    "two steps made one": changed(7, FORMAT, lambda entry: entry["pointers"].update(undo=5)),
    "unnamed strike": changed(11, FORMAT, lambda entry: entry.update(struck=[7])),
    "seal out of turn": changed(12, FORMAT, lambda entry: entry.update(seal=NOTHING)),
    "sealed as imported": Forgery(rerolled_as_imported, 6, FORMAT),
    "as imported, behind a secret": Forgery(rerolled_as_imported_behind_a_secret, 7, FORMAT),
    "typed as merged": changed(7, FORMAT, lambda entry: entry["dice"][0].__setitem__(3, "carried")),
    "no such merge": changed(
        12, FORMAT, lambda entry: entry.update(carried={"merge": 11, "entry": 5, "hash": NOTHING})
    ),
    "wider envelope": Forgery(wider_envelope, 2, FORMAT),
    "line cut short": harmed(12, lambda lines: [*lines[:-1], lines[-1][:-40]])._replace(
        needs=FORMAT
    ),
    "revealed face": Forgery(
        lambda table: disclosure_forged(revealed(table), 5, luckier), 5, FORMAT
    ),
    "corrected and revealed face": Forgery(
        lambda table: disclosure_forged(revealed(table, corrected=True), 6, luckier), 6, FORMAT
    ),
    "reveal without its draw": Forgery(
        lambda table: forged(revealed(table, corrected=True), 7, lambda e: e.pop("disclosed_too")),
        6,
        FORMAT,
    ),
    "setting": changed(
        1, RULES, lambda entry: entry["events"][0]["settings"].update({"massive-damage": True})
    ),
    "lost event": changed(7, RULES, lambda entry: entry["events"].pop()),
    "typed face": changed(7, RULES, lambda entry: other_face(entry["dice"][0])),
    "amount": changed(7, RULES, lambda entry: entry["events"][1].update(amount=3)),
    "name": changed(7, RULES, lambda entry: entry["events"][1].update(who="Nobody")),
    "event said to be hidden": changed(
        7, RULES, lambda entry: entry.update(part=NOTHING) or entry["events"].pop()
    ),
    "unknown command": changed(7, RULES, lambda entry: entry["command"].update(do="os.system")),
    "event in an undo": changed(
        9, RULES, lambda entry: entry.update(events=[{"is": "fear-gained", "amount": 3}])
    ),
    "second try hidden": Forgery(hidden_second_try, 7, RULES),
    "revealed total": Forgery(
        lambda table: disclosure_forged(revealed(table), 5, higher_total),
        5,
        RULES,
        "has results that do not follow",
    ),
    "corrected and revealed total": Forgery(
        lambda table: disclosure_forged(revealed(table, corrected=True), 6, higher_total), 6, RULES
    ),
}


def caught_with(*needs):
    return [name for name, forgery in FORGERIES.items() if forgery.needs in needs]
