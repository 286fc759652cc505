"""The manual says what the product does. LEDGER_TEST_UPDATE=1 rewrites its transcripts."""

import os
import random
import re
import sys
from unittest import mock

import click
import pytest

from ledger import games
from ledger.cli.context import Context
from ledger.cli.dispatch import root
from ledger.cli.reference import reference
from ledger.kit.lines import parse
from ledger.kit.split import split
from tests.support import plugin, stranger
from tests.support.driver import ROOT, Driver, ledger, read, write

MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
TRANSCRIPT = re.compile(r"(?ms)(?<=^```console\n).*?(?=^```$)")
EXAMPLE = re.compile(r"(?ms)(?P<head>^```python\n(?P<code>(?:(?!```).)*)```\n\n```\n).*?(?=^```$)")


def require_shown(page, now):
    if os.environ.get("LEDGER_TEST_UPDATE"):
        write(page, now)
    assert read(page) == now


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", read(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def played(block):
    """A transcript with each answer as it is now. `cat` shows a file, so here it makes one."""
    shown = ""
    for typed, answer in re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", block[0]):
        if typed.startswith("cat "):
            write(typed[4:], answer)
        else:
            result = ledger(typed)
            assert (result.code != 0) == bool(re.search("(?m)^Error", answer)), (
                f"{typed}: {result.said}"
            )
            answer = answer if answer == "...\n" else result.out + result.err
        shown += f"$ {typed}\n{answer}"
    return shown


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in read(page)], ids=lambda page: page.name
)
def test_a_pages_transcripts_are_what_the_commands_print(page, monkeypatch):
    monkeypatch.setattr("os.urandom", random.Random(0).randbytes)
    monkeypatch.setattr("ledger.engine.write.entry_writer.now", lambda: "2026-11-14T20:05:00Z")
    if page == plugin.PAGE:
        monkeypatch.syspath_prepend(plugin.install())
    now = TRANSCRIPT.sub(played, read(page))
    sys.modules.pop("lantern", None)
    require_shown(page, now)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(read(p))], ids=lambda p: p.name
)
def test_a_pages_python_prints_what_it_shows(page, capsys):
    def ran(example):
        # Each has names of its own, so a missing import shows.
        exec(example["code"], {})
        printed = capsys.readouterr().out
        assert printed
        return f"{example['head']}{printed}"

    require_shown(page, EXAMPLE.sub(ran, read(page)))


def test_every_python_example_in_the_api_page_is_run():
    text = read(ROOT / "docs/python.md")
    assert len(EXAMPLE.findall(text)) == text.count("```python") > 0


def test_the_cheat_sheets_lines_play_a_night_in_order():
    rows = re.findall(r"(?m)^\|.*", read(ROOT / "docs/cheat-sheet.md"))
    lines = re.findall(r"`(.+?)`", "".join(rows))
    table = Driver().given("new Cheats", *lines)
    assert table.json("status")["characters"]["Mira"]["level"] == 2


def test_the_command_reference_is_up_to_date():
    assert read(ROOT / "docs/commands.md") == reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", read(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)\)", read(page)):
        assert anchor in anchors(page.parent / target if target else page), f"{target}#{anchor}"


def test_every_page_is_in_the_sites_navigation():
    listed = re.findall(r"(?m) (\S+\.md)$", read(ROOT / "mkdocs.yml"))
    assert [page.name for page in MANUAL if page.name not in listed] == []


@pytest.mark.parametrize("game", games.GAMES)
def test_every_example_is_of_its_own_command(game):
    catalogue = games.load(game).catalogue
    lookup = mock.Mock(session_start=lambda _: 3, secret_countdown=lambda _: 3)
    for verb in catalogue.verbs.values():
        for example in verb.usage.examples:
            assert type(parse(catalogue, split(example), lookup).command) is verb.command


@pytest.mark.parametrize("game", games.GAMES)
def test_every_command_has_help_with_an_example(game):
    ledger(f"new T --game {game}")
    app = Context()
    names = root.list_commands(click.Context(root, obj=app))
    app.close()
    assert [name for name in names if "Example:" not in ledger(f"{name} --help").out] == []


@pytest.mark.parametrize("game", games.GAMES)
def test_a_demo_has_sealed_rolls_that_a_stranger_can_check(game):
    table = Driver().given(f"demo --game {game}", "export players.jsonl")
    assert table.json("verify players.jsonl")["sealed_rolls"] >= 2
    assert stranger.first_bad_entry(read("players.jsonl")) is None


def test_the_example_lines_of_the_format_are_a_sound_log():
    lines = re.search(r"(?s)```jsonl\n(.*?)```", read(ROOT / "docs/format.md"))[1]
    assert stranger.first_bad_entry(lines) is None
    assert "No fault found in 3 entries" in ledger(f"verify {write('example.jsonl', lines)}").said
