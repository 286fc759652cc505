"""A recap fits a chat message, is safe in Markdown, and stays small as a file."""

from pathlib import Path

import pytest

from benchmarks import workload
from tests.support.driver import Driver, read, write

RATS = "foe add Rat --count 3 --hp 1 --thresholds 4/8 --difficulty 17"


def test_an_ordinary_session_fits_a_chat_message_and_keeps_its_turning_points(table):
    remarks = [f'roll mira 9,4 --note "tries the door numbered {n} again"' for n in range(100)]
    lines = [
        RATS,
        "damage rat1 5",
        *remarks,
        "note The ferryman lied.",
        "damage mira 20",
        "damage mira 20",
    ]
    table.given(["play", write("night.play", "\n".join(lines))])
    table.given("export brief.md --session 1", "export full.md --session 1 --full")
    brief = read("brief.md")
    assert 1_500 < len(brief) <= 2_000
    assert all(words in brief for words in ("Rat ×3", "The ferryman lied.", "Mira is dying"))
    assert read("full.md").count("tries the door") == 100
    assert "did not fit" in table.when("replay --brief")


@pytest.mark.parametrize(("name", "escaped"), [("# Al", "\\# Al"), ("1. Al", "1\\. Al")])
def test_a_name_never_starts_a_heading_or_a_list(table, name, escaped):
    table.given(["add", name, "--hp", "5"], "export recap.md")
    assert f"- {escaped} joins" in read("recap.md")


def test_only_a_recap_can_be_brief(table):
    table.given("gain fear", "export brief.html --brief", "export full.html")
    assert ["gains 1 Fear" in read(name) for name in ("brief.html", "full.html")] == [False, True]
    assert "always whole" in table.refused("export rolls.csv --brief")


def test_a_recap_takes_under_300_bytes_an_entry():
    Driver().given(["play", write("long.play", workload.campaign(1_000))], "export recap.html")
    assert Path("recap.html").stat().st_size < 300_000
