"""The log and the recaps hold the session that was asked for, and notes stay plain text."""

import json
from pathlib import Path

from tests.support.driver import Driver, read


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
    assert "first" in read("one.md")
    assert "second" not in read("one.md")
    assert "first</em>" not in read("two.html")
    assert "second" in read("two.html")
    assert table.json("verify one.jsonl")["entries"] == 5


def test_a_line_separator_in_a_note_does_not_split_an_export(table):
    table.given(["note", "a\u2028b\x85c"], "export log.jsonl")
    assert [
        json.loads(line)["public"]["n"] for line in Path("log.jsonl").read_bytes().split(b"\n")[:-1]
    ] == [1, 2, 3, 4, 5]


def test_an_export_and_its_rebuilding_say_that_the_library_stays_behind(table):
    assert "library" not in table.when("export bare.jsonl --gm")
    assert "leaves out the library" in table.given("library add --sample").when(
        "export a.jsonl --gm"
    )
    assert "has no library" in Driver("copy.ledger").when("new Copy --from a.jsonl")
