"""Small files that would take much time or memory to parse are refused before they are parsed."""

import json

import pytest

from ledger.importers import documents
from tests.games.daggerheart.importers.support import HAG, as_json, as_zip, names
from tests.support.driver import write


@pytest.fixture
def unparsed(monkeypatch):
    def fail(text):
        raise AssertionError("it was parsed")

    monkeypatch.setattr(documents.tomllib, "loads", fail)
    monkeypatch.setattr(documents, "parse_json", fail)


@pytest.mark.usefixtures("unparsed")
@pytest.mark.parametrize("command", ["library add", "import"])
@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.toml", "a." * 2_000 + "b = 1", "over 16 dotted parts"),
        ("a.toml", "[" + '"a=," . ' * 2_000 + "b]", "over 16 dotted parts"),
        ("a.toml", "x = '''#'''\ny = {" + "a." * 2_000 + "b = 1}", "over 16 dotted parts"),
        ("a.toml", "a = [" + "{}," * 60_000 + "]", "100,000 lines and values"),
        ("a.toml", "#" * (2 * 2**20 + 1), "2 MiB"),
        ("a.json", "[" + "{}," * 400_000 + "{}]", "values"),
    ],
    ids=["key", "quoted header", "inline table", "tables", "bytes", "objects"],
)
def test_a_heavy_file_is_refused_unparsed(table, command, name, text, said):
    assert said in table.refused(f"{command} {write(name, text)}")


def test_dots_in_texts_and_comments_are_no_keys(table):
    dots = "Wait. " * 40
    write("a.toml", f'# {dots}\n[[card]]\nname = "Wait"\nrecall = 0\ntext = """\n{dots}"""')
    table.when("library add a.toml")
    assert names(table) == ["Wait"]


@pytest.mark.parametrize(
    ("suffix", "text", "said"),
    [
        ("json", "[" + "{}," * 300_000 + "{}]", "1,500,000 JSON values"),
        ("json", "[" + "{}," * 9_000 + "{}]", "60,000 objects"),
        ("toml", "a = [" + "1," * 30_000 + "]", "100,000 TOML values"),
        ("csv", "Name,Base Score\n" + "\n" * 20_000, "60,000 objects, lists and rows"),
    ],
    ids=["values", "objects", "toml", "rows"],
)
def test_the_files_of_a_zip_share_the_limits(table, suffix, text, said):
    as_zip("many.zip", {f"{n}.{suffix}": text for n in range(8)})
    assert said in table.refused("library add many.zip --skip-bad")


def test_a_long_list_within_an_entry_is_refused(table):
    as_json("a.json", [HAG | {"features": [{}] * 1_000}])
    assert "over 50" in table.refused("library add a.json")


def test_long_texts_are_refused_before_they_are_all_read(table):
    entry = HAG | {"features": [{"name": "Drone", "text": "word " * 1_900}] * 20}
    as_zip("wordy.zip", {f"{n}.json": json.dumps([entry] * 22) for n in range(3)})
    assert "8,000,000 characters" in table.refused("library add wordy.zip")
