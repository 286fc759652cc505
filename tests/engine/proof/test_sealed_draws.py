"""Sealed dice can be checked afterwards, and a forged export is caught."""

import json
from collections import Counter

import pytest

from ledger.campaign import Campaign, Refusal, Submission
from ledger.core.commands import ENGINE
from ledger.dice import sealed
from ledger.engine.log.snapshots import StateAt
from ledger.games.daggerheart.commands import Roll
from ledger.mechanics.notes import RollDice
from projections.fairness import chi_square, p_value
from projections.narration import tell
from tests.support import stranger
from tests.support.driver import ROOT, Driver, read, thawed
from tests.support.forgeries import DRAWS, FORGERIES, played
from tests.support.forgery import exported, forged, verdict


@pytest.fixture
def lines(table):
    return played(table)


def test_a_players_export_verifies_alone_and_for_a_stranger(lines):
    verified = json.loads(verdict(forged(lines, 1, lambda entry: None), "--json").out)
    assert [verified[key] for key in ("entries", "sealed_rolls", "secret_rolls", "withheld")] == [
        12,
        2,
        1,
        1,
    ]
    assert stranger.first_bad_entry("\n".join(lines)) is None


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_named_by_us_and_one_of_the_chain_or_the_draws_by_a_stranger(table, name):
    make, number, needs, fault = FORGERIES[name]
    lines = make(table)
    result = verdict(lines)
    assert (result.code, f"entry #{number} {fault}" in result.said) == (1, True), result.said
    if needs == DRAWS:
        assert stranger.first_bad_entry("\n".join(lines)) == number


def test_a_stranger_stops_at_a_later_engine_and_calls_it_no_forgery(lines, monkeypatch):
    assert stranger.ENGINE == ENGINE
    monkeypatch.setattr(stranger, "ENGINE", ENGINE - 1)
    with pytest.raises(stranger.TooNew):
        stranger.first_bad_entry("\n".join(lines))


def test_only_a_receipt_shows_a_lost_tail_or_a_rewritten_chain(table, lines):
    receipt = table.json("receipt")["receipt"]
    rewritten = forged(lines, 7, lambda entry: entry.update(note="fair"))
    assert [verdict(export).code for export in (lines[:-1], rewritten)] == [0, 0]
    assert [
        verdict(export, "--receipt", receipt).code for export in (lines[:-1], rewritten, lines)
    ] == [1, 1, 0]


def test_a_forged_snapshot_is_caught_and_recover_drops_it(table):
    table.given("note a", "strike 5")
    with table.open() as campaign:
        wrong = campaign.state().with_character("Mira", hope=6)
        row = campaign._reader.snapshots.pack(campaign.entry().hash, StateAt(wrong, wrong, 0))
    table.sql("UPDATE stored_events SET state = ? WHERE originator_id LIKE 'snapshots/%'", row)
    assert "entry #6 has a snapshot" in table.refused("verify")
    table.when("recover saved.ledger")
    assert Driver("saved.ledger")["Mira.hope.value"] == 2


def test_the_test_vectors_in_the_manual_are_the_ledgers_own():
    seal, cuts = sealed.Seal(bytes(range(32))), sealed.cut("", "purple otter")
    manual = read(ROOT / "docs/format.md")
    assert all(value in manual for value in (seal.draw(0).hex(), seal.link(0), seal.link(1), cuts))
    for used, salt in (("", ""), (cuts, ""), (cuts, "pepper")):
        source = sealed.numbers(seal.draw(0), used, salt)
        faces = [sealed.face(source, sides) for sides in (12, 12, 6, 20)]
        assert faces == stranger.faces(
            seal.draw(0), bytes.fromhex(used) or bytes(32), salt, (12, 12, 6, 20)
        )
        assert ", ".join(map(str, faces)) in manual


@pytest.mark.parametrize("sides", [2, 6, 12, 20, 100])
def test_sealed_faces_are_uniform(sides):
    seal = sealed.Seal(b"a fixed seed")
    sources = (sealed.numbers(seal.draw(index), "", "") for index in range(sealed.DRAWS))
    faces = Counter(sealed.face(source, sides) for source in sources for _ in range(20))
    assert faces.keys() == set(range(1, sides + 1))
    assert p_value(chi_square(faces, sides), sides) > 0.001


def test_a_number_past_the_last_whole_multiple_is_skipped():
    assert sealed.face(iter([2**32 - 4, 2**32 - 5]), 12) == 12


def test_the_next_seal_rides_in_an_ordinary_entry_well_ahead_of_need(table):
    with table.open() as campaign:
        rolls = campaign.atomically(
            lambda: [campaign.do(RollDice("d6")).entry for _ in range(2100)]
        )
        assert [at for at, entry in enumerate(rolls) if entry.seal] == [512, 1536]
        assert (campaign.verify().sealed_rolls, campaign.verify().resealed) == (2100, [])
        assert stranger.first_bad_entry(b"".join(campaign.export(gm=True)).decode()) is None


def test_undo_never_moves_the_dice_back_and_neither_a_refusal_nor_a_dry_run_uses_a_draw(table):
    table.given("roll mira", "undo")
    table.refused("roll mira --helper mira")
    assert table.json("roll mira --dry-run").keys().isdisjoint({"total", "dice", "outcome"})
    assert "roll 2 of a run that was locked in at #1" in table.given("roll mira").when("audit 7")


@pytest.mark.parametrize("copy", [["backup copy.ledger"], ["export gm.jsonl --gm"]])
def test_a_copy_seals_afresh_at_its_first_roll_and_says_so(table, copy):
    other = Driver("copy.ledger")
    table.given(*copy)
    if "export" in copy[0]:
        other.given("new copy --from gm.jsonl")
    assert table.json("dice 9d10000")["dice"] != other.json("dice 9d10000")["dice"]
    assert "started a fresh run of dice at #5" in other.when("audit 5")
    assert "abandoned at #5" in other.given("roll mira").when("audit 6")


def test_a_reseal_is_on_the_record(table):
    assert "abandoned at #5" in table.given("reseal", "roll mira", "undo --steps 2").when("audit 6")


def test_a_roller_gets_the_draw_that_they_name_or_none(table):
    with Campaign.open(table.location) as campaign:
        named = campaign.next_draw()
        table.when("cut first")
        with pytest.raises(Refusal, match="just before you"):
            campaign.submit(Submission(Roll("Mira"), salt="pepper", draw=named))
        entry = campaign.submit(
            Submission(Roll("Mira"), salt="pepper", draw=campaign.next_draw())
        ).entry
    assert (entry.draw.salt, entry.position.draw) == ("pepper", 1)


def test_a_corrected_secret_roll_is_proved_by_its_reveal(table):
    table.given("dice d100 --secret", "correct 5 'dice d100+1'")
    assert "its first version" in table.when("reveal 5")
    lines = exported(table)
    assert json.loads(verdict(lines, "--json").out)["unchecked"] == []
    assert stranger.first_bad_entry("\n".join(lines)) is None
    assert "Checked The faces are roll 1 of" in table.when("audit 5 --players")


def test_an_old_reveal_without_its_draw_is_not_proved_until_the_gm_shows_it():
    table = thawed("daggerheart-whole")
    assert "Not proved: the faces of #19" in verdict(exported(table)).said
    said = table.when("audit 19 --players")
    assert ("nothing shows that these faces" in said, "of a run that" in said) == (True, False)
    assert (
        "Not proved: the faces" not in verdict(exported(table.given("reveal 19 --with-note"))).said
    )


def test_waypoints_give_the_same_links_as_the_whole_chain():
    whole = sealed.Seal(b"a fixed seed")
    quick = sealed.Seal(whole.seed, whole.waypoints())
    assert all(quick.link(index) == whole.link(index) for index in (0, 31, 32, 33, 1000, 1024))


def test_damaged_waypoints_do_not_cost_a_campaign_its_seal(table):
    table.sql("UPDATE stored_events SET state = ? WHERE originator_id = 'waypoints'", bytes(99))
    assert "sealed afresh" not in table.when("dice d20")
    table.when("verify")


def test_a_reseal_is_told_plainly_and_as_upkeep(table):
    with table.given("note Dusk", "reseal").open() as campaign:
        history = campaign.history()
        note, reseal = (tell(history, history.entry(number)) for number in (5, 6))
    assert reseal.text == "The dice are shuffled afresh."
    assert reseal.is_upkeep
    assert not note.is_upkeep
