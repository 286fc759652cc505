"""The game in docs/add-a-game.md is found by its entry point, and everything works for it."""

import os
import re
import sys

import pytest

from ledger.campaign import Refusal
from tests.support import plugin
from tests.support.driver import ROOT, Driver, ledger, read


@pytest.fixture
def install(monkeypatch):
    yield lambda source=None: monkeypatch.syspath_prepend(plugin.install(source))
    sys.modules.pop("lantern", None)


@pytest.fixture
def caves(install):
    install()
    return Driver().given("new Caves --game lantern", "add Wren", "add Pell", "session start")


def test_the_game_is_short_and_needs_only_the_kit():
    lines = plugin.block("python").splitlines()
    assert len(lines) <= 120
    imports = [line.split(" import")[0] for line in lines if line.startswith("from ledger")]
    assert imports == ["from ledger", "from ledger.kit"]


def test_a_new_process_finds_it_only_while_it_is_installed():
    def run(line, *path):
        env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (ROOT, *path)))}
        return Driver().process(*line.split(), env=env).communicate()[0]

    site = plugin.install()
    assert "Caves begins, a Lantern campaign" in run("new Caves --game lant", site)
    assert "#2 Wren lights a lamp" in run("add Wren", site)
    assert "the game 'lantern' is not installed" in run("status")


def test_its_rules_hold(caves):
    assert "4 against 4, a success" in caves.when("delve wren --dice 4")
    caves.given(*["delve wren --dice 3"] * 3)
    assert (caves["Wren.oil"], caves["Pell.oil"]) == (0, 3)
    assert caves.refused("delve wren") == "Error: Wren's lamp is out. Hint: ledger refill Wren"
    assert "Wren's Oil 0 → 3" in caves.when("refill wren")


def test_the_ledgers_own_commands_work_for_it(caves):
    caves.given("delve wren --dice 3", "delve pell", 'correct 5 "delve wren --dark 3"')
    assert caves["Wren.oil"] == 3
    caves.given("undo", "countdown add Flood 4", "export recap.html", "export log.jsonl")
    assert caves["Wren.oil"] == 2
    assert "A failure burns 1 Oil" in caves.when("audit 5")
    assert "Delves" in caves.when("stats")
    assert "The number to reach" in caves.when("delve --help")
    assert "The number to reach" in caves.when("schema")
    assert "Wren delves: 3 against 4" in read("recap.html")
    assert caves.json("verify log.jsonl")["sealed_rolls"] == 1


def test_its_party_gives_the_json_of_its_status(install):
    party = plugin.block("py")
    source = plugin.block("python").replace("import Annotated", "import Annotated, Self")
    source = source.replace("GAME = kit.Game(", f"{party}\n\nGAME = kit.Game(party=Party,")
    install(source)
    caves = Driver().given("new Caves --game lantern", "add Wren", "delve wren --dice 3")
    assert caves["characters"] == {"Wren": {"oil": {"value": 2, "max": 3}}}


def test_a_player_delves_only_for_their_own_explorer(caves):
    with caves.open() as campaign:
        seat = campaign.for_players("Wren")
        assert seat.run("delve wren --dice 1").after.characters["Wren"].oil == 2
        for line in ("delve pell", "refill wren"):
            with pytest.raises(Refusal, match="GM"):
                seat.run(line)


@pytest.mark.parametrize(
    ("left_out", "fault"),
    [
        ("@decides(Refill)", "the command refill has no rule"),
        ('says = "{who} lights a lamp."', "the event joined has no words"),
        ('"""Roll a d6 against the dark."""', "the command delve has no docstring"),
    ],
)
def test_an_unfinished_game_says_what_it_lacks(install, left_out, fault):
    install(plugin.block("python").replace(left_out, ""))
    result = ledger("new Caves --game lantern")
    assert result.code == 1
    assert fault in result.said


def test_the_pages_query_works_once_it_is_in_the_games_module(install):
    query = re.search(r"(?s)```py\n(class Darkest.*?)```", read(plugin.PAGE))[1]
    source = plugin.block("python").replace("GAME = ", f"{query}\n\nGAME = ")
    install(source.replace("import sys\n", "import sys\nfrom collections.abc import Iterator\n"))
    caves = Driver().given("new Caves --game lantern", "add Wren", "add Pell", "delve pell -d 1")
    assert caves.when("darkest") == "Pell 2 Oil Wren 3 Oil"
    assert caves.json("darkest") == {"Pell": 2, "Wren": 3}
