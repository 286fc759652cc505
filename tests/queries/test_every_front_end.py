"""A query is declared once, and each seat gets the same answer on the page and in Discord."""

import html
import re
import uuid

import pytest

from ledger import command_index, games
from ledger.core.refusals import Refusal
from ledger.kit.split import split
from ledger.web import dialogs, questions, submit
from ledger.web.forms import Tap
from ledger.web.links import seats
from ledger.web.live_table import view_for
from tests.bot.conftest import simulated
from tests.support.driver import ledger, write

SECRET = "zzyzx"
# A line, and words that its answer has everywhere.
FOR_EVERYONE = [
    ("why mira hp", "Mira's HP: 2 of 6 marked"),
    ("odds 2d6", "average 7"),
    ("log --last 4", "Mira marks 2 HP"),
    ("disputes", "it was only one"),
    ("diff 4 12", "HP 0 → 2 of 6 marked"),
    ("audit 9", "Nothing was rolled here"),
    ("library show longbow", "Agility"),
    ("settings", "massive-damage=false"),
    ("replay", "Mira marks 2 HP"),
    ("stats", "is the only one to rank"),
]


@pytest.fixture
def played(table):
    """A table with a secret of each kind, a library, and a dispute about #9."""
    write("bow.toml", '[[weapon]]\nname = "Longbow"\ntrait = "agility"\ndamage = "d8+3 phy"\n')
    return table.given(
        "library add --sample",
        "library add bow.toml",
        f"note {SECRET} --secret",
        f"countdown add {SECRET} 4 --secret",
        f"foe add {SECRET} --hp 3 --difficulty 10 -t 4/8 --in ambush",
        "roll mira agility 9,4",
        "mark mira hp 2",
        'dispute 9 "it was only one" --by Mira',
        "gain fear",
        "gain fear",
    )


def on_the_page(table, who, **request):
    """Return the words of what a seat's page shows for a request."""
    with table.open() as campaign:
        [seat] = [seat for seat in seats(campaign).values() if seat.name == who]
        view = view_for(campaign, seat)
        answer = submit.act(view, seat, submit.Request(uuid.uuid4().hex, **request))
        report = (
            answer["report"] if isinstance(answer, dict) else questions.answer(view, seat, answer)
        )
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", report)).split())


@pytest.mark.parametrize("who", ["GM", "Mira"])
def test_each_query_answers_in_the_terminal_and_on_the_page(played, who):
    for line, words in FOR_EVERYONE:
        assert words in played.when(line), line
        assert words in on_the_page(played, who, line=line), line


async def test_each_query_answers_in_discord(played):
    pytest.importorskip("simcord")
    async with simulated() as server:
        await server.seated()
        for line, words in FOR_EVERYONE:
            assert words in await server.do(server.ana, line), line
        assert SECRET in await server.slash(server.gm, "gm encounter list")
        assert SECRET in await server.slash(server.gm, "log")
        await server.slash(server.gm, "log", share=True)
        assert "Mira marks 2 HP" in server.channel_text()
        assert SECRET not in server.channel_text()
        assert "nly the GM" in await server.do(server.ana, "encounter list")
        assert "has nothing called" in await server.slash(server.ana, "lookup", name="troll")
        assert "Usage" in await server.slash(server.ana, "do", line="help why")
        assert "why Fear" in await server.names(server.ana, "do", "line", "why fe")


def test_no_query_tells_a_player_a_secret(played):
    with played.open() as campaign:
        lines = [
            f"{example} {option}"
            for verb in command_index.queries_by_tag(campaign.game).values()
            for example in (verb.name, *verb.usage.examples)
            for option in ("", "--json")
        ]
    lines += [f"audit {number}" for number in range(5, 9)]
    lines += ["log --all", "log --graph", "diff 1 12", "replay --as-played --step", "why zzy"]
    answered = 0
    for line in lines:
        try:
            answer = on_the_page(played, "Mira", line=line)
            answered += 1
        except Refusal as refusal:
            answer = f"{refusal.cause} {refusal.hint}"
        assert SECRET not in answer.lower(), line
        assert "Toll Troll" not in answer, line
    assert answered > 40


def test_the_gms_page_runs_whatever_writes_nothing(played):
    for line, words in {
        "encounter list": SECRET,
        "library show troll": "Toll Troll",
        "library list --kind weapon": "Longbow",
        "status --json": '"fear":',
        "schema": "json-schema.org",
        "receipt": "12:",
        "help": "List the disputes",
        "rest --help": "rest finish",
        "library remove --all --dry-run": "It would remove",
        "mark bram hp --dry-run": "Dry run: nothing was written. #13 Bram marks 1 HP",
    }.items():
        assert words in on_the_page(played, "GM", line=line), line
    assert SECRET not in on_the_page(played, "GM", line="log --players")
    assert played["entry"] == 12


def test_a_query_has_a_form_on_the_page(played):
    with played.open() as campaign:
        [seat] = [seat for seat in seats(campaign).values() if seat.name == "Mira"]
        view = view_for(campaign, seat)
        assert "List the entries that made a value" in dialogs.commands(view, seat)
        assert 'name="value"' in dialogs.form(view, seat, Tap("why"))
    values = {"name": ["mira"], "value": ["hp"]}
    assert "2 of 6 marked" in on_the_page(played, "Mira", action="why", values=values)


def test_a_link_that_only_watches_can_ask_but_changes_nothing(played):
    with played.open() as campaign:
        [seat] = [seat for seat in seats(campaign).values() if seat.name == "Players"]
        view = view_for(campaign, seat)
        assert "2 of 6 marked" in questions.page(view, seat, "why mira hp")
        assert "This page changes nothing" in questions.page(view, seat, "mark mira hp")
        assert "Only the GM" in questions.page(view, seat, "encounter list")
    assert played["entry"] == 12


def test_users_text_in_a_report_stays_text(table):
    table.given(["note", "<script>alert(1)</script>", "--note", "<b>bold</b>"])
    with table.open() as campaign:
        seat = next(iter(seats(campaign).values()))
        for line in ("log", "log --graph", "log --json", "replay", "recap", "audit 5"):
            page = questions.page(campaign, seat, line)
            assert "<script>alert" not in page
            assert "&lt;script&gt;alert" in page


def test_a_long_answer_is_cut_and_the_log_keeps_its_end(table, monkeypatch):
    monkeypatch.setattr(questions, "MOST_LINES", 3)
    assert on_the_page(table, "GM", line="log").startswith("Log #2 ")
    assert on_the_page(table, "GM", line="replay --from 1").endswith("Ask for less.")


@pytest.mark.parametrize("game", games.GAMES)
def test_every_querys_examples_are_well_formed(game):
    assert ledger(f"new Test --game {game}").code == 0
    for verb in command_index.queries_by_tag(games.load(game)).values():
        assert verb.help
        for example in verb.usage.examples:
            if "=" not in example:
                assert command_index.find(games.load(game), split(example)) is verb
