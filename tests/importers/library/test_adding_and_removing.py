import io
import json
from pathlib import Path

import pytest

from ledger.core.refusals import Refusal
from ledger.importers import library
from ledger.importers.library import file_parser, files
from ledger.web import links, questions
from tests.games.daggerheart.importers.support import (
    HAG,
    POLE,
    SMOCK,
    as_csv,
    as_json,
    as_zip,
    names,
    numbers,
)
from tests.support.driver import Driver, ledger, read, write


def versions(table):
    return table.sql("select count(*) from stored_events where originator_id = 'kept/library'")[0][
        0
    ]


def test_adding_again_updates_and_never_doubles(table):
    receipt = table.json("receipt")
    report = table.json(f"library add {as_json('a.json', [HAG | {'name': 'Hag’s Son'}])}")
    none = dict.fromkeys(("weapon", "armor", "class", "card", *report["added"]), 0)
    assert report["added"] == none | {"adversary": 1}
    assert "Nothing changed" in table.when(
        f"library add {as_csv('a.csv', HAG | {'name': 'Hag’s Son'})}"
    )
    assert versions(table) == 1
    as_json("b.json", [HAG | {"name": "hag's son", "hp": "9"}])
    assert table.json("library add b.json")["updated"] == ["hag's son"]
    assert (names(table), table.json("library show son")["numbers"]["hp"]) == (["hag's son"], 9)
    assert table.json("receipt") == receipt


def test_a_download_with_each_list_twice_beside_other_files(table):
    members = {
        "srd/.build/csv/weapons.csv": read(as_csv("w.csv", POLE)),
        "srd/.build/json/weapons.json": [POLE],
        "srd/.build/json/environments.json": [{"name": "Weir", "type": "Event", "difficulty": "9"}],
        "srd/.obsidian/app.json": "{ // not even JSON",
        "srd/pyproject.toml": "[project]\nname = 'x'",
        "srd/README.md": "# Weapons",
        "__MACOSX/srd/._weapons.json": "\0\5",
    }
    for path, content in members.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        write(path, content if isinstance(content, str) else json.dumps(content))
    for path in ("srd", as_zip("srd.zip", members)):
        report = table.json(f"library add {path}")
        assert (sum(report["added"].values()), len(report["skipped"])) == (2, 2)
        assert names(table) == ["Punt Pole", "Weir"]


def test_of_two_that_differ_the_later_stands_and_the_other_is_named(table):
    as_zip("two.zip", {"a.json": [SMOCK], "b.json": [SMOCK | {"base_score": "5"}]})
    assert "Tar Smock: the copy in two.zip/b.json" in table.when("library add two.zip")
    assert table.json("library show tar")["numbers"]["score"] == 5


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"hp": "lots"}, "Pond Hag (entry 2): hp: 'lots' is not a whole number from 1 to 999"),
        ({"hp": None}, "Pond Hag (entry 2): hp: it is missing"),
        ({"thresholds": "18/9"}, "thresholds: '18/9' is not Major and then Severe"),
        ({"thresholds": "15-Aug"}, "thresholds: '15-Aug'"),
        ({"damage": "1d0 phy"}, "damage: 1d0 is impossible"),
        ({"damage": "1d8 fire"}, "damage: '1d8 fire' is not damage"),
        ({"atk": "sharp"}, "atk: 'sharp' is not a modifier"),
        ({"type": "Boss"}, "type: 'Boss' is not minion"),
        ({"name": "a\x1bb"}, "entry 2: name: the name 'a\\x1bb' has a control character"),
        ({"name": "x" * 97}, "over 96 characters"),
        ({"feature": [{"name": "Minion (0)"}]}, "feature Minion: '0'"),
    ],
)
def test_a_bad_field_is_named_and_nothing_is_added(table, change, said):
    as_json("foes.json", [HAG | {"name": "Sound"}, HAG | change])
    refusal = table.refused("library add foes.json")
    assert ("foes.json: " in refusal, said in refusal, names(table)) == (True, True, [])
    assert len(table.json("library add foes.json --skip-bad")["skipped"]) == 1
    assert names(table) == ["Sound"]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.toml", '[[armor]]\nname = "V"\nscor = 1', "V (armor 1): scor: there is no such key"),
        ("a.toml", '[[armor]]\nname = "V"\n[[wepon]]', "Did you mean weapon?"),
        ("a.toml", "[[armor]]\nname = V", "not valid TOML"),
        ("a.toml", "[[weapon]]\nname='V'\ntrait='agility'\ndamage='2d8'", "Proficiency gives"),
        ("a.toml", "[Mira]\nhp = 6", "no adversaries"),
        ("a.toml", "[[armor]]\nscore = [0x" + "f" * 9_000 + "]", "not valid TOML"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", '{"a": 1}', "no adversaries"),
        ("a.csv", "Name,Base Thresholds,Base Score\nV,5/9,2,3", "V (line 2): column 4"),
        ("a.csv", 'Name,Base Thresholds,Base Score\n"V,5/9,2', "line 2 is not valid CSV"),
        ("a.zip", "not a zip", "not a readable zip"),
        ("a.txt", "", "no adversaries"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_or_unknown_file(table, name, text, said):
    refusal = table.refused(f"library add {as_json('good.json', [POLE])} {write(name, text)}")
    assert (name in refusal, said in refusal, names(table)) == (True, True, [])


def test_a_broken_list_in_a_zip_stops_it_all(table):
    as_zip("srd.zip", {"armor.json": [SMOCK], "weapons.json": '[{"name": '})
    assert "srd.zip/weapons.json: it is not valid JSON" in table.refused("library add srd.zip")
    assert names(table) == []


def test_limits(table, monkeypatch):
    as_zip("bomb.zip", {"weapons.json": " " * (files.FILE_BYTES + 1)})
    assert "over the limit of 8 MiB" in table.refused("library add bomb.zip")
    as_zip("many.zip", {f"{n}.json": [POLE | {"name": f"Pole {n}"}] for n in range(4)})
    for module, limit, value, said in (
        (files, "MOST_FILES", 3, "holds over 3 files"),
        (files, "ALL_BYTES", 500, "MiB of JSON, CSV and TOML"),
        (file_parser, "MOST_LISTINGS", 3, "over 3 entries"),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(module, limit, value)
            assert said in table.refused("library add many.zip")
    table.when("library add many.zip")
    monkeypatch.setattr("ledger.mechanics.library.MOST_LISTINGS", 4)
    assert "at most 4 things" in table.refused("library add --sample")


def test_a_name_on_two_shelves_needs_its_kind(table):
    table.when(f"library add {as_json('a.json', [POLE, SMOCK | {'name': 'Punt Pole'}])}")
    assert "--kind" in table.refused("library remove pole")
    assert table.json("library remove pole --kind armor")["removed"][0]["kind"] == "armor"
    assert table.json("library show pole")["kind"] == "weapon"


def test_removing(table):
    table.when(f"library add --sample {as_zip('x.zip', {'a/w.json': [POLE], 'b.json': [SMOCK]})}")
    table.given("library remove --all --dry-run", "library remove --sample")
    assert names(table) == ["Punt Pole", "Tar Smock"]
    assert "nothing in the library came from" in table.refused("library remove --source x")
    table.when("library remove --source w.json")
    assert names(table, "--source x.zip") == ["Tar Smock"]
    assert "say what" in table.refused("library remove")
    table.when("library remove --all")
    assert names(table) == []


def test_a_removal_can_be_restored_without_replacing_what_was_added_since(table):
    table.when(f"library add --sample {as_json('a.json', [HAG])}")
    before = names(table)
    assert "ledger library restore" in table.when("library remove --all")
    table.given(f"library add {as_json('a.json', [HAG | {'hp': 9}])}", "library restore --dry-run")
    assert names(table) == ["Pond Hag"]
    assert len(table.json("library restore")["restored"]) == len(before) - 1
    assert (names(table), table.json("library show hag")["numbers"]["hp"]) == (before, 9)
    assert "nothing to restore" in table.refused("library restore")


@pytest.mark.parametrize("what", ["--all", "--sample", "--all --kind weapon"])
def test_a_terminal_is_asked_before_several_things_are_removed(table, monkeypatch, what):
    before = names(table.given("library add --sample"))
    monkeypatch.setattr("ledger.cli.context.Context.is_attended", lambda app: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("\ny\n"))
    assert "nothing was removed" in table.refused(f"library remove {what}")
    assert names(table) == before
    table.when(f"library remove {what}")
    assert "Heron Bow" not in names(table)
    table.given("library restore", "library remove mudling", f"library remove {what} --yes")


def test_the_page_needs_yes_to_remove_several_things(table):
    table.when("library add --sample")
    with pytest.raises(Refusal) as refused:
        typed_on_the_gms_page(table, "library remove --all")
    assert "--yes" in refused.value.hint
    assert names(table) != []
    typed_on_the_gms_page(table, "library remove --all --yes")
    assert names(table) == []


def test_words_to_find_need_no_quotes(table):
    table.when("library add --sample")
    for line in ("library list --find toll troll", "library list toll troll"):
        assert [listing["name"] for listing in table.json(line)["listings"]] == ["Toll Troll"]


def typed_on_the_gms_page(table, line):
    with table.open() as campaign:
        gm = next(iter(links.seats(campaign).values()))
        return questions.help_or_library_change(campaign, gm, line)


def test_a_library_that_cannot_be_read_can_be_emptied(table):
    with table.open() as campaign:
        campaign.keep("library", b'{"weapon": {"Pole": {"laser": 1}}}')
    assert "remove --all" in table.refused("library list")
    table.given("library remove --all", "library add --sample")
    assert "Mudling" in names(table)


def test_copies_hold_it_and_exports_do_not(table):
    assert numbers(table, as_json("a.json", [HAG]), "hag")["hp"] == 7
    table.given("backup copy.bak", "recover saved.bak", "export all.jsonl --gm")
    assert names(Driver("copy.bak")) == names(Driver("saved.bak")) == ["Pond Hag"]
    assert "Hag" not in read("all.jsonl")


def test_a_script_keeps_its_library_only_if_it_is_kept(table):
    lines = "library add --sample\nlibrary show troll\nnote Hello\nbackup copy.bak\n"
    table.refused(f"play {write('bad.play', lines + 'nonsense')}")
    table.given(f"play {write('good.play', lines)} --dry-run", "library add --sample --dry-run")
    assert versions(table) == 0
    table.when("play good.play")
    assert names(table) == names(Driver("copy.bak")) != []


@pytest.mark.parametrize("with_an_entry", [False, True])
def test_two_who_add_at_once_lose_nothing(table, with_an_entry):
    rival = [f"library add {as_json('a.json', [POLE])}"]
    with table.open() as campaign:

        def work():
            library.add(campaign, [Path(as_json("b.json", [SMOCK]))])
            if with_an_entry:
                campaign.run("note Hello")
            table.given(*rival)
            rival.clear()

        campaign.atomically(work)
    assert names(table) == ["Punt Pole", "Tar Smock"]


def test_the_page_cannot_read_the_hosts_files(table):
    with pytest.raises(Refusal, match="cannot read the host's files"):
        typed_on_the_gms_page(table, f"library add {as_json('a.json', [POLE])}")
    assert "Added" in typed_on_the_gms_page(table, "library add --sample")


def test_another_game_has_none():
    ledger("new T --game jackrealms")
    assert "has no library" in ledger("library add --sample").said
    assert "has no library" in ledger("library list").said
