"""A game in another package brings its own library, wording and readers."""

import json
import subprocess
import sys
import zipfile

import pytest

from tests.support import plugin
from tests.support.driver import ROOT, Driver, write

SHELVES = """

class Lamp(kit.Value):
    oil: int


class Gloom(kit.Value):
    dark: int


def describe_lamp(listing):
    oil = listing.numbers.oil
    return kit.Description(heading="bright" if oil > 3 else "dim", figures=[f"{oil} Oil"])


GAME = kit.Game(
    name="lantern",
    title="Lantern",
    table=Table,
    modules=[sys.modules[__name__]],
    shelves={
        "lamp": kit.Shelf(Lamp, describe=describe_lamp),
        "gloom": kit.Shelf(Gloom, plural="gloom", secret=True),
    },
    importers="lantern_files",
)
"""
READERS = """
from lantern import Add, Gloom, Lamp

from ledger import kit
from ledger.kit import importing
from ledger.kit.importing import parsers


class Catalogue(importing.LibraryReader):
    def from_toml(self, document):
        for kind in ("lamp", "gloom"):
            for number, fields in enumerate(document.get(kind, []), 1):
                yield importing.Record(kind, f"{kind} {number}", fields)

    def from_json(self, document, budget):
        return self.from_toml(document)

    def kind_of_header(self, cells):
        return "lamp" if "Oil" in cells else None

    def listing(self, record):
        name = record.get("name", parsers.name)
        if record.kind == "gloom":
            return kit.Listing("gloom", name, Gloom(record.get("dark", parsers.between(1, 6)))), []
        lamp = Lamp(record.get("oil", parsers.between(0, 9)))
        texts = {"Quirk": record.get("quirk", parsers.text, "None.")}
        return kit.Listing("lamp", name, lamp, texts), [] if lamp.oil else ["it is empty"]


class Explorers(importing.CharacterReader):
    file_kind = "roster"

    def recognizes(self, document):
        return "explorer" in document

    def read(self, file, document, answers):
        name = document["explorer"]["called"]
        return importing.Newcomer(name, [Add(name)], ["Oil: a full lamp"])


IMPORTERS = importing.Importers(library=Catalogue(), characters=Explorers())
"""
CATALOGUE = """
[[lamp]]
name = "Storm Lamp"
oil = 5
quirk = "It **never** blows out."

[[gloom]]
name = "Old Mine"
dark = 4
"""


@pytest.fixture
def caves(monkeypatch):
    site = plugin.install(plugin.block("python") + SHELVES)
    write(site / "lantern_files.py", READERS)
    monkeypatch.syspath_prepend(site)
    yield Driver().given("new Caves --game lantern")
    for module in ("lantern", "lantern_files"):
        sys.modules.pop(module, None)


def test_its_library_is_filled_and_shown_in_its_own_words(caves):
    assert "Added 1 lamp and 1 gloom" in caves.when(f"library add {write('a.toml', CATALOGUE)}")
    assert caves.when("library show storm") == (
        "Storm Lamp (lamp, bright) 5 Oil Quirk: It never blows out. From a.toml"
    )
    assert "Gloom (1) Old Mine Dark 4" in caves.when("library list")
    assert "Old Mine" not in caves.when("library list --players")
    assert caves.json("library show mine")["numbers"] == {"dark": 4}
    assert "It holds lamps and gloom." in caves.refused("library show troll")


def test_a_zip_of_csv_and_json_is_read_and_reported(caves):
    with zipfile.ZipFile("shop.zip", "w") as archive:
        archive.writestr("lamps.csv", "Name,Oil\nStub,0\n")
        archive.writestr("more.json", json.dumps({"lamp": [{"name": "Torch", "oil": "2.0"}]}))
        archive.writestr("prices.csv", "Name,Price\nRope,1\n")
    report = caves.when("library add shop.zip")
    assert "Added 2 lamps" in report
    assert "Check Stub: it is empty." in report
    assert "Skipped prices.csv: no lamps or gloom were found there." in report


def test_a_bad_field_is_named_in_the_files_own_spelling(caves):
    write("a.csv", "Name,Oil\nStub,lots\n")
    assert "a.csv: Stub (line 2): Oil: 'lots' is not" in caves.refused("library add a.csv")


@pytest.mark.parametrize(
    ("line", "text", "said"),
    [
        ("library add --sample", "", "Lantern has no sample"),
        ("library add a.toml", "[[weapon]]\nname = 'Axe'", "no lamps or gloom were found"),
        ("import a.toml", CATALOGUE, "such as Storm Lamp"),
        ("import a.md", "# Notes", "a Markdown note"),
        ("import a.json", '{"explorer": {}}', "not shaped like a roster: it has no 'called'"),
        ("import a.json", '{"items": [], "system": {}}', "a Lantern campaign cannot import"),
    ],
)
def test_no_refusal_speaks_of_another_game(caves, line, text, said):
    if text:
        write(line.split()[-1], text)
    refusal = caves.refused(line)
    assert said in refusal
    assert "adversar" not in refusal
    assert "Daggerheart" not in refusal


def test_its_characters_are_imported_once(caves):
    write("party.json", json.dumps([{"explorer": {"called": "Wren"}}, {"map": 1}]))
    assert "--set would do nothing" in caves.refused("import party.json --set oil=1")
    report = caves.when("import party.json")
    assert "Imported 1 character from party.json (roster)" in report
    assert "Oil: a full lamp" in report
    assert caves["Wren.oil"] == 3
    assert "Imported 0 characters" in caves.when("import party.json")


def test_foundry_chat_is_read_as_plain_dice(caves):
    write("log.txt", "[5/2/2025, 11:50:02 PM] Wren\n1d12 + 1d12 = 9 + 4 = 13")
    assert caves.json("import log.txt")["preview"] == [
        "Wren rolls 1d12 + 1d12: 13 (9 on a d12, 4 on a d12)."
    ]


def test_readers_that_cannot_be_loaded_do_not_stop_play(caves):
    write("site/lantern_files.py", "import no_such_package")
    caves.when("add Wren")
    assert "the readers of Lantern cannot be loaded" in caves.refused("library add --sample")


def test_a_roll_loads_no_reader(table):
    program = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from ledger.cli.context import Context\n"
        "from ledger.cli.main import run\n"
        f"assert run(Context(), ['-c', {table.location!r}, 'roll', 'mira']) == 0\n"
        "assert not [name for name in sys.modules if '.importing' in name or '.importers' in name]"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
