import json
from collections import Counter

import pytest

from ledger.campaign import Campaign, Refusal, Submission
from ledger.dice import sealed
from ledger.engine.snapshots import Moment
from ledger.games.daggerheart.commands import Roll
from ledger.mechanics.notes import RollDice
from projections.fairness import chi_square, p_value
from tests.support import stranger
from tests.support.driver import ROOT, Driver, read, thawed
from tests.support.forgery import compact, exported, forged, other_face, verdict


@pytest.fixture
def lines(table):
    """A players' export. #6 and #10 are sealed, #7 is typed, #8 is secret, #11 corrects #6."""
    table.given(
        "cut otter", "roll mira --adv", "roll bram 9,4", "dice d20 --secret", "undo", "roll bram"
    )
    table.given('correct 6 "roll mira --dis"', "note end", "export players.jsonl")
    return read("players.jsonl").splitlines()


def swap_roles(entry):
    hope, fear, *_ = entry["dice"]
    hope[0], fear[0] = fear[0], hope[0]


def test_a_players_export_verifies_alone_and_for_a_stranger(lines):
    found = json.loads(verdict(forged(lines, 1, lambda entry: None), "--json").out)
    assert [found[key] for key in ("entries", "sealed_rolls", "secret_rolls", "withheld")] == [
        12,
        2,
        1,
        1,
    ]
    assert stranger.first_bad_entry("\n".join(lines)) is None


@pytest.mark.parametrize(
    ("harm", "number"),
    [
        (lambda lines: [line.replace("otter", "other") for line in lines], 5),
        (lambda lines: lines[:6] + lines[7:], 7),
        (lambda lines: lines[1:], 1),
        (lambda lines: [*lines[:5], lines[6], lines[5], *lines[7:]], 6),
        (lambda lines: [*lines[:7], lines[6], *lines[7:]], 8),
        (lambda lines: forged(lines, 7, lambda entry: entry.update(by="X"))[:7] + lines[7:], 8),
        (lambda lines: forged(lines, 6, lambda entry: other_face(entry["dice"][2])), 6),
        (lambda lines: forged(lines, 6, lambda entry: entry["draw"].update(value="00" * 32)), 6),
        (lambda lines: forged(lines, 6, lambda entry: entry.pop("draw")), 6),
        (lambda lines: forged(lines, 6, swap_roles), 6),
        (
            lambda lines: forged(lines, 7, lambda entry: entry["dice"][0].__setitem__(3, "sealed")),
            7,
        ),
        (lambda lines: forged(lines, 8, lambda entry: entry["draw"].update(digest="00" * 32)), 8),
        (lambda lines: forged(lines, 7, lambda entry: entry["position"].update(draw=9)), 7),
    ],
)
def test_a_broken_chain_or_draw_is_named_by_us_and_by_a_stranger(lines, harm, number):
    result = verdict(harm(lines))
    assert (result.code, f"entry #{number} " in result.said) == (1, True), result.said
    assert stranger.first_bad_entry("\n".join(harm(lines))) == number


@pytest.mark.parametrize(
    ("number", "change"),
    [
        (1, lambda entry: entry["events"][0]["settings"].update({"massive-damage": True})),
        (5, lambda entry: entry["command"].update(phrase="other")),
        (7, lambda entry: entry["events"].pop()),
        (7, lambda entry: other_face(entry["dice"][0])),
        (7, lambda entry: entry["events"][1].update(amount=3)),
        (7, lambda entry: entry["events"][1].update(who="Nobody")),
        (7, lambda entry: entry.update(part="00" * 32) or entry["events"].pop()),
        (7, lambda entry: entry["command"].update(do="os.system")),
        (7, lambda entry: entry.update(rules=0)),
        (7, lambda entry: entry.update(struck=[6])),
        (7, lambda entry: entry.update(base=3)),
        (9, lambda entry: entry.update(base=4)),
        (9, lambda entry: entry.update(events=[{"is": "fear-gained", "amount": 3}])),
        (11, lambda entry: other_face(entry["revised"][0]["dice"][2])),
        (11, lambda entry: entry.update(struck=[7])),
        (12, lambda entry: entry.update(seal="00" * 32)),
    ],
)
def test_a_forgery_with_its_hashes_made_right_is_named(lines, number, change):
    result = verdict(forged(lines, number, change))
    assert (result.code, f"entry #{number} " in result.said) == (1, True), result.said


def test_hiding_a_second_try_is_caught(table):
    table.given("roll mira", "undo", "roll mira", "export log.jsonl")
    assert (
        "entry #7 "
        in verdict(
            forged(read("log.jsonl").splitlines(), 7, lambda entry: entry.pop("repeats"))
        ).said
    )


def test_an_unknown_field_in_an_envelope_is_refused(lines):
    assert "entry #2 " in verdict([lines[0], lines[1][:-1] + ',"more":1}']).said


def test_an_altered_secret_is_caught(table):
    table.given("note poison --secret", "export gm.jsonl --gm")
    assert (
        "entry #5 has a hidden part"
        in verdict(read("gm.jsonl").replace("poison", "potion").splitlines()).said
    )


def test_only_a_receipt_shows_a_lost_tail_or_a_rewritten_chain(table, lines):
    receipt = table.json("receipt")["receipt"]
    rewritten = forged(lines, 7, lambda entry: entry.update(note="fair"))
    assert [verdict(each).code for each in (lines[:-1], rewritten)] == [0, 0]
    assert [
        verdict(each, "--receipt", receipt).code for each in (lines[:-1], rewritten, lines)
    ] == [1, 1, 0]


def test_a_forged_snapshot_is_caught_and_recover_drops_it(table):
    table.given("note a", "strike 5")
    with table.open() as campaign:
        wrong = campaign.state().with_character("Mira", hope=6)
        row = campaign._reader.snapshots.pack(campaign.entry().hash, Moment(wrong, wrong, 0))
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
        with pytest.raises(Refusal, match="draw that you named"):
            campaign.submit(Submission(Roll("Mira"), salt="pepper", draw=named))
        entry = campaign.submit(
            Submission(Roll("Mira"), salt="pepper", draw=campaign.next_draw())
        ).entry
    assert (entry.draw.salt, entry.position.draw) == ("pepper", 1)


def with_disclosure_forged(lines, holder, change):
    """The last line's reveal, and the step that committed to it, changed together."""
    part = json.loads(json.loads(lines[-1])["public"]["disclosed"])
    change(part)
    hashed = stranger.hexdigest(compact(part))
    lines = forged(lines, holder, lambda e: e.get("revised", [e])[0].update(part=hashed))
    return forged(lines, len(lines), lambda entry: entry.update(disclosed=compact(part)))


def luckier(part):
    other_face(part["dice"][0])
    face = part["dice"][0][2]
    part["events"][0].update(working=f"{face} + 1", total=face + 1)


@pytest.mark.parametrize("change", [luckier, lambda part: part["events"][0].update(total=200)])
def test_a_corrected_secret_roll_is_proved_by_its_reveal_and_cannot_be_forged(table, change):
    table.given("dice d100 --secret", "correct 5 'dice d100+1'")
    assert "its first version" in table.when("reveal 5")
    lines = exported(table)
    assert json.loads(verdict(lines, "--json").out)["unchecked"] == []
    assert stranger.first_bad_entry("\n".join(lines)) is None
    assert "Checked The faces are roll 1 of" in table.when("audit 5 --players")
    assert "entry #6 " in verdict(with_disclosure_forged(lines, 6, change)).said
    assert "entry #6 " in verdict(forged(lines, 7, lambda e: e.pop("disclosed_too"))).said


def test_a_revealed_rolls_total_has_to_follow_from_its_dice(table):
    lines = exported(table.given("dice d100 --secret", "reveal 5"))
    lines = with_disclosure_forged(lines, 5, lambda part: part["events"][0].update(total=200))
    assert "entry #5 has results that do not follow" in verdict(lines).said


def test_an_old_reveal_without_its_draw_is_not_proved_until_the_gm_shows_it():
    table = thawed("daggerheart-whole")
    assert "Not proved: the faces of #19" in verdict(exported(table)).said
    said = table.when("audit 19 --players")
    assert ("nothing shows that these faces" in said, "of a run that" in said) == (True, False)
    assert (
        "Not proved: the faces" not in verdict(exported(table.given("reveal 19 --with-note"))).said
    )


def test_swapped_dice_are_caught_even_where_a_secret_stops_the_rules_being_run(table):
    table.given("roll mira --dice 3,9", "note plot --secret", "reroll hope", "reroll fear")
    table.given("correct 5 'roll mira +1'")

    def swap(entry):
        hope, fear = entry["revised"][0]["dice"]
        hope[2], fear[2] = fear[2], hope[2] % 12 + (hope[2] == fear[2]) or 12

    for number in (7, 8, 9):
        lines = forged(exported(table), number, swap)
        assert f"entry #{number} gives #5 a die" in verdict(lines).said
        assert stranger.first_bad_entry("\n".join(lines)) == number
