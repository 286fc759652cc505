"""Entries from older and newer releases."""

from pathlib import Path
from unittest import mock

import pytest

from ledger import games
from ledger.games.daggerheart.commands import Roll
from ledger.games.daggerheart.rules import duality
from ledger.mechanics.settings import Setting, yes_or_no
from ledger.mechanics.turn import Fix
from tests.support.driver import FROZEN, thawed
from tests.support.forgery import exported, forged, verdict


@pytest.mark.parametrize(
    "change",
    [
        lambda entry: entry["command"].update(do="teleport"),
        lambda entry: entry["events"][0].update(mood="grim"),
        lambda entry: entry.update(seat="Mira"),
        lambda entry: entry.update(rules=99),
        lambda entry: entry.update(engine=99),
    ],
)
def test_a_newer_entry_is_too_new_and_is_neither_written_after_nor_cut_off(table, change):
    line = forged(exported(table.given("note hello")), 5, change)[4]
    where = "originator_id = 'entries' AND originator_version = 5"
    table.sql(f"UPDATE stored_events SET state = ? WHERE {where}", line.encode())
    before = Path(table.location).read_bytes()
    for typed in ("status", "verify", "note more", "undo", "recover saved.ledger", "backup b"):
        result = table.run(typed)
        assert (result.code, "#5 is too new" in result.said) == (1, True), typed
        assert "recover" not in result.said
    assert Path(table.location).read_bytes() == before
    assert not Path("saved.ledger").exists()


@pytest.fixture
def next_release():
    """Daggerheart, for a test to change as a later release might."""
    game = games.load("daggerheart")
    vars(game).pop("codec", None)
    with mock.patch.dict(vars(game)):
        yield game


def test_a_new_setting_has_its_default_in_an_old_campaign(next_release):
    game = next_release
    game.settings = (*game.settings, Setting("gentle-gm", True, yes_or_no, "Made up."))
    game.empty = game.with_defaults(game.table())
    table = thawed("daggerheart")
    assert table.json("verify")["entries"] == 200
    assert table.json("settings")["settings"]["gentle-gm"] is True
    assert table.given("settings gentle-gm=no")["settings.gentle-gm"] is False
    assert table.json("verify")["entries"] == 201


def test_a_listed_change_excuses_only_the_older_entries_that_it_changes(
    table, next_release, monkeypatch
):
    table.given("gain fear", "roll mira 9,4 +2", "roll mira 9,4", "strike 5")
    modifiers = duality._modifiers
    monkeypatch.setattr(
        duality, "_modifiers", lambda *given: [("boon", n) for _, n in modifiers(*given)]
    )
    assert "entry #6 has results that do not follow" in table.refused("verify")
    vars(next_release).pop("codec")
    next_release.revision += 1
    assert "entry #6 has results that do not follow" in table.refused("verify")
    fix = Fix(next_release.revision, "a new label", lambda _, step: isinstance(step.command, Roll))
    next_release.fixes = (fix,)
    # The roll with a modifier, and the strike that went over it.
    assert table.given("roll mira 9,4 +2").json("verify")["other_rules"] == 2
    assert "differently today: a new label" in table.when("audit 6")
    newer = forged(exported(table), 9, lambda entry: entry["events"][0].update(total=30))
    assert "entry #9 has results that do not follow" in verdict(newer).said


@pytest.mark.parametrize("field", ["rules", "engine"])
def test_an_entry_cannot_claim_older_rules_than_the_one_before(table, next_release, field):
    next_release.revision += 1
    lines = exported(table.given("note one", "note two"))
    result = verdict(forged(lines, 6, lambda entry: entry.update({field: entry[field] - 1})))
    assert "entry #6 claims older rules" in result.said


@pytest.mark.parametrize("name", sorted(path.stem for path in FROZEN.glob("*.ledger")))
def test_nearly_all_of_an_earlier_releases_campaign_is_still_decided_again(name):
    verified = thawed(name).json("verify")
    # This one was played to hold a case of each rule that has been fixed since.
    share = 0.07 if name == "daggerheart-merged" else 0.05
    assert verified["withheld"] + verified["other_rules"] <= share * verified["entries"]


def test_a_forged_entry_of_the_first_release_is_damage():
    lines = exported(thawed("daggerheart-whole"))
    result = verdict(forged(lines, 59, lambda entry: entry["events"][0].update(outcome="success")))
    assert "entry #59 has results that do not follow" in result.said
