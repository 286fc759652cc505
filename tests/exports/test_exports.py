import csv
import json
from pathlib import Path

import pytest

from ledger import games
from tests.support.driver import Driver, read, write


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("text", ["=SUM(A1)", "+1+1", "@cmd", " =1", "x;=1", "-2+3 total"])
def test_a_cell_never_becomes_a_formula(table, text):
    table.given(["dice", "d6", "--by", text, "--note", text], "export rolls.csv")
    pieces = [piece for cell in rows("rolls.csv")[0].values() for piece in cell.split(";")]
    assert not [piece for piece in pieces if piece.strip().startswith(("=", "+", "-", "@"))]


def test_the_csv_has_the_rolls_in_force_and_comes_back_in(table):
    table.given(
        "roll mira agility 9,4",
        "roll mira 1,2",
        "undo",
        "dice d20-9 -d 2",
        "note not a roll",
        "export rolls.csv",
    )
    assert [(row["who"], row["total"]) for row in rows("rolls.csv")] == [
        ("Mira", "15"),
        ("GM", "-7"),
    ]
    assert (
        Driver("other.ledger").given("new Other", "import rolls.csv").json("stats")["dice"]
        == table.json("stats")["dice"]
    )


def test_a_note_never_becomes_markup(table):
    table.given(
        ["note", "<img src=x> **b** [a](http://x) `c` @everyone\n# H"],
        ["set", "mira", "--name", "<b>|Mi_ra_"],
    )
    table.given("export recap.md --full", "export brief.md", "export recap.html")
    assert "*&lt;img src=x&gt; \\*\\*b\\*\\* \\[a\\](http\\://x)" in read("brief.md")
    assert "- **&lt;b&gt;\\|Mi\\_ra\\_:**" in read("brief.md")
    assert (
        "&lt;img src=x&gt; \\*\\*b\\*\\* \\[a\\](http\\://x) \\`c\\` \\@everyone\\\\n# H"
        in read("recap.md")
    )
    assert "| &lt;b&gt;\\|Mi\\_ra\\_ |" in read("recap.md")
    assert "<img" not in read("recap.html")
    assert "<b>|" not in read("recap.html")


def test_an_export_can_be_of_one_session(table):
    table.given(
        "note first",
        "session start",
        "note second",
        "export one.md --session 1",
        "export two.html --session 2",
        "export one.jsonl --session 1",
    )
    assert [
        word in read(name)
        for name in ("one.md", "two.html")
        for word in ("first</em>" * name.endswith("html") or "first", "second")
    ] == [True, False, False, True]
    assert table.json("verify one.jsonl")["entries"] == 5


def test_a_line_separator_in_a_note_does_not_split_an_export(table):
    table.given(["note", "a\u2028b\x85c"], "export log.jsonl")
    assert [
        json.loads(line)["public"]["n"] for line in Path("log.jsonl").read_bytes().split(b"\n")[:-1]
    ] == [1, 2, 3, 4, 5]


def test_no_export_replaces_a_campaign_or_someones_own_file(table):
    table.given("backup copy.md", "export recap.md", "export recap.md")
    Path("link.csv").symlink_to("table.ledger")
    assert all(
        "is a campaign" in table.refused(f"export {name} --force")
        for name in ("copy.md", "link.csv")
    )
    assert "not an earlier export" in table.refused(f"export {write('notes.md', 'my plans')}")
    assert "cannot be told" in table.refused("export table.ledger")
    assert "cannot be written" in table.refused("export nowhere/recap.md")
    assert read("notes.md") == "my plans"


def test_the_gms_csv_keeps_its_secrets_when_it_is_imported(table):
    table.given("dice d100 --secret -d 77", "dice d100 -d 88", "export gm.csv --gm")
    seen = Driver("other.ledger").given("new Other", "import gm.csv").when("log --players")
    assert "88" in seen
    assert "77" not in seen


def test_a_campaigns_own_csv_adds_only_the_rows_added_to_it(table):
    table.given("roll mira 9,4", "dice d6", "export own.csv")
    write("own.csv", read("own.csv") + ",1,,Bram,Stealth,d20,14\n")
    report = table.json("import own.csv")
    assert (report["imported"], report["already"]) == (1, 2)


def test_a_secret_roll_that_opens_an_import_has_no_row_in_the_players_csv(table):
    write("in.csv", "Name,d20,Secret\nGM,4,x\nMira,9,\n")
    table.given("import in.csv", "export out.csv")
    assert [row["who"] for row in rows("out.csv")] == ["Mira"]


def test_an_export_that_was_cut_short_is_recovered_up_to_the_cut(table):
    table.given("export all.jsonl")
    Path("all.jsonl").write_bytes(Path("all.jsonl").read_bytes()[:-20])
    assert Driver("all.jsonl").json("recover saved.ledger")["entries"] == 3


@pytest.mark.parametrize(
    ("lines", "holder"),
    [
        (["note Zzyzx", "undo"], 5),
        (["roll mira --note Zzyzx", "strike 5"], 5),
        (["foe add Zzyzx --hp 5", "rewind 4"], 5),
        (["countdown add Zzyzx 4", "correct 5 'countdown add Zzyzx 4 --secret'"], 5),
        (["note a", "correct 5 'note Zzyzx'", "correct 5 'note Zzyzx --secret'"], 6),
        (["note a --secret", "correct 5 'foe add Zzyzx --hp 5'", "undo"], 6),
        (["dice d6 -d 3", "correct 5 'dice d6 -d 3 --note Zzyzx'", "undo"], 6),
        (["note Zzyzx", "session start", "strike 5"], 5),
    ],
)
def test_a_players_log_with_withdrawn_words_stops_and_shows_them(table, lines, holder):
    table.given(*lines)
    for options in ("", "--force", "--session 1"):
        assert f'#{holder}: "Zzyzx"' in table.refused(f"export out.jsonl {options}")
    assert "Zzyzx" not in table.refused("export out.jsonl --players")
    assert not Path("out.jsonl").exists()
    assert holder in table.json("export out.jsonl --with-withdrawn")["withdrawn"]
    assert ("Zzyzx" in read("out.jsonl"), table.json("verify out.jsonl")["ok"]) == (True, True)


def test_an_imported_roll_that_was_made_secret_stops_the_players_log(table):
    for mark in ("", "x"):
        table.when("import " + write("in.csv", f"Name,d20,Secret\nWren,17,\nPell,9,{mark}\n"))
    assert "Pell" in table.refused("export out.jsonl")


def test_withdrawn_words_stop_only_a_players_log_that_would_hold_them(table):
    table.given("roll mira", "undo", "note back", "undo", "redo", "session start", "note a", "undo")
    table.given("export gm.jsonl --gm", "export one.jsonl --session 1")
    table.given("export recap.md", "export recap.html", "export rolls.csv")
    with table.open() as campaign:
        assert len(list(campaign.export())) == 12


@pytest.mark.parametrize("game", games.GAMES)
def test_no_demo_has_withdrawn_words(game):
    assert Driver().given(f"demo --game {game}").json("export out.jsonl")["withdrawn"] == []


def test_an_export_and_its_rebuilding_say_that_the_library_stays_behind(table):
    assert "library" not in table.when("export bare.jsonl --gm")
    assert "leaves out the library" in table.given("library add --sample").when(
        "export a.jsonl --gm"
    )
    assert "has no library" in Driver("copy.ledger").when("new Copy --from a.jsonl")
