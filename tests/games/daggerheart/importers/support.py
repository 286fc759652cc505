"""Made-up entries, in each layout that the library reads."""

import csv
import io
import json
import zipfile

from tests.support.driver import write

HAG = {
    "name": "Pond Hag",
    "tier": "2",
    "type": "Solo",
    "description": "Made up.",
    "motives_and_tactics": "Lurk, bargain",
    "difficulty": "15",
    "thresholds": "9/18",
    "hp": "7",
    "stress": "4",
    "atk": "+2d4",
    "attack": "Oar",
    "range": "Very Close",
    "damage": "2d8+1 phy/mag",
    "experience": "Deals +3, Deep Water +2",
}
HAG_FEATURES = [
    {"name": "Sodden - Passive", "text": "The Hag is resistant to magic damage."},
    {"name": "Dunk- Action", "text": "**Spend 2 Fear** to leave a target _Vulnerable._"},
    {"name": "Brew - Reaction: Countdown (4)", "text": "When she is hit, the pot stirs."},
    {"name": "Momentum - Reaction", "text": "Made up."},
]
POLE = {
    "name": "Punt Pole",
    "primary_or_secondary": "Primary",
    "tier": "1",
    "physical_or_magical": "Physical",
    "trait": "Strength",
    "range": "Melee",
    "damage": "d10+1 phy",
    "burden": "Two-Handed",
}
SMOCK = {"name": "Tar Smock", "tier": "2", "base_thresholds": "7 / 16", "base_score": "4"}
EELER = {"name": "Eeler", "domain_1": "River", "domain_2": "Net", "evasion": "11", "hp": "5"}
RIPPLE = {
    "name": "Ripple",
    "level": "5",
    "domain": "River",
    "type": "Spell",
    "recall": "2",
    "text": "Choose **one**:\n\n- Splash.\n- Sink.",
}


def as_json(name, document):
    return write(name, "\ufeff" + json.dumps(document))


def as_csv(name, entry, features=(), stem="Feature", delimiter=","):
    row = {key.replace("_", " ").title(): value for key, value in entry.items()}
    for number, feature in enumerate(features, 1):
        row |= {f"{stem} {number} Name": feature["name"], f"{stem} {number} Text": feature["text"]}
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([row, row.values()])
    return write(name, text.getvalue())


def as_zip(name, members):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in members.items():
            archive.writestr(path, content if isinstance(content, str) else json.dumps(content))
    return name


def numbers(table, file, name):
    table.when(f"library add {file}")
    return table.json(f"library show {name}")["numbers"]


def names(table, options=""):
    return [listing["name"] for listing in table.json(f"library list {options}")["listings"]]
