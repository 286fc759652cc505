"""Merging two copies of a campaign that were both played in."""

import random
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from ledger import games
from ledger.campaign import Campaign, Refusal, Unmergeable
from ledger.core.commands import Dispute, Merge, Redo, Strike, Undo
from tests.support import stranger
from tests.support.driver import Driver, ledger, read, thawed
from tests.support.forgery import exported, forged, verdict
from tests.support.improvise import Improviser
from tests.support.party import MIRA_AND_BRAM

OTHER = "laptop.bak"


def copy_of(table, name=OTHER):
    shutil.copyfile(table.location, name)
    return Driver(name)


def assert_verified(*tables):
    for table in tables:
        table.when("verify")
        lines = exported(table)
        assert verdict(lines).code == 0
        assert stranger.first_bad_entry("\n".join(lines)) is None


def assert_nothing_to_merge(one, other):
    """Check that merging again, in either direction, adds nothing."""
    for table, source in ((one, other), (other, one)):
        assert table.json(f"merge {source.location}")["entry"] is None


def dice_of(table, number):
    with table.open() as campaign:
        step = campaign.history().status_of(number).step
    return [(die.face, die.origin) for die in step.full_dice]


def test_the_other_copys_play_is_decided_again_on_top_and_one_undo_takes_it_back(table):
    laptop = copy_of(table).given("damage mira 8 --note 'a rockfall'", "roll bram --vs 12")
    laptop.given("mark bram stress 3", "undo")
    table.given("damage mira 1")
    bytes_before, before = Path(OTHER).read_bytes(), table.json("status")["characters"]

    said = table.when(f"merge {OTHER} --dry-run")
    assert "are the same up to #4. Only here: #5 Mira takes 1" in said
    assert "Only in laptop.bak: #5 Mira takes 8" in said
    assert table["entry"] == 5

    merged = table.json(f"merge {OTHER}")
    assert (merged["parted"], merged["entry"]) == (4, 6)
    assert [entry["source"] for entry in merged["carried"]] == [5, 6]
    assert (table["Mira.hp.marked"], table["Bram.stress.marked"]) == (3, 0)
    assert dice_of(table, 8) == [(face, "carried") for face, _ in dice_of(laptop, 6)]
    assert "a rockfall" in table.when("log --players")
    assert "nothing to merge" in table.when(f"merge {OTHER}")
    assert Path(OTHER).read_bytes() == bytes_before
    assert_verified(table)

    assert "the merge of laptop.bak" in table.when("undo")
    assert table.json("status")["characters"] == before
    assert laptop.json("merge table.ledger")["carried"][0]["source"] == 5
    assert [entry["source"] for entry in table.json(f"merge {OTHER}")["carried"]] == [5, 6]
    assert "second try" not in table.given("roll bram").when("log")
    laptop.when("merge table.ledger")
    assert_nothing_to_merge(table, laptop)
    assert_verified(table, laptop)


def test_what_can_no_longer_happen_is_named_and_can_be_dropped_or_forgiven(table):
    laptop = copy_of(table).given("spend mira hope 2", "add Cy --hp 5 -t 5/9", "note rain")
    table.given("spend mira hope 1", "add Cy --hp 4 -t 5/9")
    said = table.refused(f"merge {OTHER}")
    assert "Only in laptop.bak: #5" in said
    assert "#5 and #6 of laptop.bak can no longer happen here." in said
    assert "--drop 5,6" in said
    assert "--forgive" in said
    assert "--forgive" not in table.refused(f"merge {OTHER} --drop 5")
    assert "nothing to drop" in table.refused(f"merge {OTHER} --drop 3")
    assert "Left behind: its #6" in table.when(f"merge {OTHER} --drop 6 --forgive")
    assert table["Mira.hope.value"] == 0
    assert "nothing to merge" in table.when(f"merge {OTHER} --drop 6 --forgive")
    laptop.when("merge table.ledger --drop 6 --forgive")
    assert_nothing_to_merge(table, laptop)
    assert_verified(table, laptop)


def test_a_carried_roll_that_would_get_another_die_can_keep_those_it_had():
    table = Driver().given(
        "new Ash -g fallen-empire", "add Oda --mental 3", "harm oda moderate rib"
    )
    copy_of(table).given("roll oda mental")
    table.given("mend oda rib")
    assert "never rolled" in table.refused(f"merge {OTHER}")
    table.when(f"merge {OTHER} --forgive")
    assert len(dice_of(table, 6)) == 2
    assert_verified(table)


def test_an_audit_says_where_carried_dice_came_from(monkeypatch):
    # A reroll that happens to give the same face leaves the roll as it was, so the dice are seeded.
    monkeypatch.setattr("os.urandom", random.Random(1).randbytes)
    table = Driver().given("new Test", *MIRA_AND_BRAM, "roll mira", "roll bram")
    copy_of(table).given("reroll hope", "roll mira", "note rain", 'correct 5 "roll mira +1"')
    table.given(f"merge {OTHER}")
    for number, source in ((6, 7), (10, 8)):
        audit = table.json(f"audit {number} --players")
        assert audit["verdict"] == "taken on trust"
        assert f"came from #{source} of laptop.bak in the merge at #7" in audit["sentence"]
    assert table.json("audit 5")["verdict"] == "proved"
    assert "It came from #9 of laptop.bak" in table.when("audit 11")


def test_a_merge_asks_for_a_reseal_if_the_other_copy_has_used_this_ones_draws(table, monkeypatch):
    copy_of(table, "saved.bak")
    copy_of(table.given("roll mira"))
    assert "reseal" not in Driver("saved.bak").when(f"merge {OTHER} --dry-run")
    shutil.copyfile("saved.bak", table.location)
    # A user who had played here would notice the older file, and seal afresh unasked.
    monkeypatch.setenv("LEDGER_HOME", "another-user")
    assert "ledger reseal" in table.when(f"merge {OTHER}")


def test_a_file_that_opening_would_change_is_left_as_it_is(table):
    copy_of(table).given("note rain").sql("PRAGMA journal_mode = WAL")
    before = Path(OTHER).read_bytes()
    assert len(table.json(f"merge {OTHER}")["carried"]) == 1
    assert Path(OTHER).read_bytes() == before


def test_a_merge_carries_a_dealt_hand_of_cards():
    table = Driver().given("new Deck -g jackrealms", "add Pim")
    laptop = copy_of(table).given("action pim --bet 1", "stand pim")
    table.when(f"merge {OTHER}")
    assert table["Pim"] == laptop["Pim"]
    assert_verified(table)


def test_undos_strikes_and_corrections_of_shared_entries_are_carried(table):
    table.given("roll mira --vs 12", "damage bram 1", "roll bram 3,5", "mark mira stress 2")
    laptop = copy_of(table).given("undo", "reroll hope 9", "strike 6")
    laptop.given('correct 5 "roll mira +2 --vs 12"')
    table.given("note dawn", f"merge {OTHER}")
    assert table.json("status")["characters"] == laptop.json("status")["characters"]
    assert dice_of(table, 5) == dice_of(laptop, 5)
    assert dice_of(table, 7) == [(face, "carried") for face, _ in dice_of(laptop, 7)]
    assert len(laptop.json("merge table.ledger")["carried"]) == 1
    assert_nothing_to_merge(table, laptop)
    assert_verified(table, laptop)
    table.when("undo")
    assert table["Mira.stress.marked"] == 2
    assert_verified(table)


def test_what_the_other_copy_takes_back_or_brings_back_later_follows(table):
    laptop = copy_of(table).given("mark mira stress 2")
    for line, marked in [
        ('correct 5 "mark mira stress 3"', 3),
        ("undo", 2),
        ("redo", 3),
        ("strike 5", 0),
        ("undo", 3),
        ("undo --steps 2", 0),
        ("redo", 3),
    ]:
        laptop.when(line)
        table.when(f"merge {OTHER}")
        assert table["Mira.stress.marked"] == marked, line
        assert_nothing_to_merge(table, laptop)
    assert_verified(table)


@pytest.mark.parametrize("mine", ['correct 5 "mark mira stress 1"', "strike 5"])
def test_two_rulings_on_one_entry_are_refused_by_name(table, mine):
    table.given("mark mira stress 2")
    copy_of(table).given('correct 5 "mark mira stress 3"')
    table.given(mine)
    assert "#6: it corrects this copy's #5" in table.refused(f"merge {OTHER}")
    table.when(f"merge {OTHER} --drop 6")
    assert table["Mira.stress.marked"] < 2
    assert "nothing to merge" in table.when(f"merge {OTHER}")


def test_disputes_and_reveals_are_carried_once(table):
    table.given("roll mira 3,4", "dice d20 --secret --note Zzyzx")
    laptop = copy_of(table).given("dispute 5 unfair --by mira", "reveal 6", "roll bram 5,6")
    laptop.given("dispute 9 wrong", "uphold 9", "dice d8 --secret", "reveal 12", "cut otter")
    table.given("note dawn", f"merge {OTHER}")
    assert table["open_disputes"] == [5]
    seen = table.when("log --players")
    assert ("Zzyzx" in seen, "rolls in secret" in seen, "otter" in seen) == (False,) * 3
    laptop.given("merge table.ledger", "uphold 5")
    table.when(f"merge {OTHER}")
    assert table["open_disputes"] == []
    assert_nothing_to_merge(table, laptop)
    assert_verified(table, laptop)


def test_a_reveal_does_not_publish_a_secret_that_has_changed_here(table):
    table.given("note harmless --secret")
    copy_of(table).given("reveal 5")
    table.given('correct 5 "note Zzyzx"')
    assert "#6: it reveals what is #5 here" in table.refused(f"merge {OTHER}")


def test_secrets_and_withdrawn_words_stay_out_of_the_players_export(table):
    table.given("note shared --secret")
    laptop = copy_of(table).given(
        "note Zzyzx --secret",
        "dice d20 --secret --note Zzyzx",
        "countdown add Zzyzx 4 --secret",
        "countdown tick zz",
        "foe add Ogre --hp 8 --difficulty 13 --note Zzyzx",
        "note Zzyzx",
        "undo",
        "note 'Zzyzx again'",
        "correct 13 \"note 'Zzyzx again' --secret\"",
        "strike 5 --note Zzyzx",
    )
    table.when(f"merge {OTHER}")
    assert "Zzyzx" not in "".join(exported(table))
    assert table["countdowns.Zzyzx.value"] == laptop["countdowns.Zzyzx.value"] == 3
    assert "Zzyzx again" in table.when("log")
    assert_verified(table)


def test_steps_follow_a_renamed_character_and_renumbered_adversaries(table):
    laptop = copy_of(table).given("foe add Rat --count 2 --hp 3", "mark rat1 hp", "mark mira hp")
    table.given("set mira --name Mia", "foe add Rat --count 2 --hp 5", f"merge {OTHER}")
    laptop.given("mark rat2 hp 2")
    table.when(f"merge {OTHER}")
    with table.open() as campaign:
        foes = campaign.state().foes
    assert {name: foe.numbers.hp.marked for name, foe in foes.items()} == {
        "Rat1": 0, "Rat2": 0, "Rat3": 1, "Rat4": 2
    }  # fmt: skip
    assert table["Mia.hp.marked"] == 1


def test_a_third_copy_brings_nothing_twice(table):
    laptop, phone = copy_of(table).given("mark mira stress"), copy_of(table, "phone.bak")
    phone.given("mark mira stress 2", f"merge {OTHER}")
    table.given(f"merge {OTHER}", "merge phone.bak")
    laptop.given("merge table.ledger", "merge phone.bak")
    assert [copy["Mira.stress.marked"] for copy in (table, laptop, phone)] == [3, 3, 3]


def test_an_export_can_be_merged_but_not_the_secrets_that_it_lacks(table):
    laptop = copy_of(table).given("mark mira stress", "note Zzyzx --secret")
    laptop.given("export all.jsonl --gm", "export open.jsonl")
    assert "#6: it has a secret that is not in that copy" in table.refused("merge open.jsonl")
    assert len(table.json("merge all.jsonl")["carried"]) == 2


def test_a_campaign_of_the_first_release_merges():
    table = thawed("daggerheart-whole")
    laptop = copy_of(table).given("dice 2d6", "note dusk")
    table.given("note dawn", f"merge {OTHER}")
    laptop.when("merge table.ledger")
    assert_nothing_to_merge(table, laptop)
    assert_verified(table, laptop)


def test_what_is_not_a_sound_copy_is_refused(table):
    Driver("other.bak").given("new Test")
    Path("text.bak").write_text("hello", encoding="utf-8")
    damaged = copy_of(table).given("note rain")
    damaged.sql("UPDATE stored_events SET state = CAST(replace(state, 'rain', 'snow') AS BLOB)")
    assert "other.bak is not a copy of this campaign" in table.refused("merge other.bak")
    assert "text.bak is not a campaign file" in table.refused("merge text.bak")
    assert "there is no campaign at gone.bak" in table.refused("merge gone.bak")
    assert "in laptop.bak, entry #5 does not match its hash" in table.refused(f"merge {OTHER}")
    assert "nothing to merge" in table.when("merge table.ledger")


def test_only_the_gms_merge_can_carry(table):
    copy_of(table).given("spend mira hope 2")
    with table.open() as campaign:
        for attempt in (
            lambda: campaign.for_players("Mira").merge(OTHER),
            lambda: campaign.for_players("Mira").do(Merge(OTHER, 4)),
            lambda: campaign.do(Merge(OTHER, 4)),
        ):
            with pytest.raises(Refusal):
                attempt()
        assert len(campaign.merge(OTHER, dry_run=True).entries) == 2
        assert campaign.run("spend mira hope").entry.n == 5
        with pytest.raises(Unmergeable) as refused:
            campaign.merge(OTHER)
        assert list(refused.value.impossible) == [5]


def _origins(origin):
    def change(entry):
        entry["dice"] = [[*die[:3], origin] for die in entry["dice"]]

    return change


@pytest.mark.parametrize(
    ("number", "change"),
    [
        (5, _origins("carried")),
        (5, lambda entry: entry.update(carried={"merge": 4, "entry": 5, "hash": ""})),
        (7, _origins("sealed")),
        (7, _origins("typed")),
        (7, lambda entry: entry.pop("carried")),
        (7, lambda entry: entry.update(seat=2)),
        (7, lambda entry: entry["carried"].update(merge=5)),
        (6, lambda entry: entry.update(seat=2)),
    ],
)
def test_dice_cannot_pass_for_carried_nor_carried_dice_for_any_other(table, number, change):
    copy_of(table).given("roll bram")
    table.given("roll mira 3,4", f"merge {OTHER}")
    assert f"entry #{number} " in verdict(forged(exported(table), number, change)).err


@pytest.mark.parametrize("seed", range(8))
def test_two_copies_that_merge_both_ways_at_random_end_with_the_same_steps(table, seed):
    chance, copies = random.Random(seed), [table, copy_of(table.given("note a", "note b"))]

    def merge(here, there):
        try:
            here.merge(there)
        except Unmergeable as refusal:
            # Two rulings on one entry: the GM strikes it, in the copy where it still stands.
            for copy in (here, there):
                for number in refusal.impossible:
                    aim = there.entry(number).revised[0].n
                    text = notes(there).get(aim, "").split()[:1]
                    for n in [n for n, said in notes(copy).items() if said.split()[:1] == text]:
                        copy.strike(n)
            merge(here, there)

    def notes(campaign):
        scenes = campaign.history().replayed_steps(5)
        return {s.entry.n: t for s in scenes if (t := getattr(s.step.command, "text", ""))}

    with Campaign.open(copies[0].location) as one, Campaign.open(copies[1].location) as other:
        for count in range(40):
            here, there = chance.sample([one, other], 2)
            aim, text = chance.choice([*notes(here).items(), (0, "x")])
            line = chance.choice(
                [f"note n{count}"] * 3
                + [f"strike {aim}", f'correct {aim} "note {text} c{count}"', "undo", "redo", ""]
            )
            if not line:
                merge(here, there)
            elif line != "undo" or here.entry().pointers.undo >= 4:
                ledger(line, copies[here is other].location)
        for here, there in [(one, other), (other, one)] * 2:
            merge(here, there)
        assert sorted(notes(one).values()) == sorted(notes(other).values())
        assert len({text.split()[0] for text in notes(one).values()}) == len(notes(one))
    assert_nothing_to_merge(*copies)
    assert_verified(*copies)


@pytest.mark.parametrize(
    "name",
    [
        "table (Ana's conflicted copy 2026-03-01)",
        "table (conflicted copy 2026-03-01 213045)",
        "table (in Konflikt stehende Kopie von Ana 2026-03-01)",
        "table.sync-conflict-20260301-213045-ABCDEFG",
        "table_conflict-20260301-213045",
        "table-DESKTOP-4F2K9",
        "table 2",
        "table (1)",
    ],
)
def test_a_conflicted_copy_is_noticed_and_merge_is_named(table, name):
    copy_of(table, f"{name}.ledger").given("mark mira stress")
    for result in (ledger("status"), table.run("status")):
        assert result.code == 0
        assert "conflicted copy, so it may hold play" in " ".join(result.err.split())
        assert "ledger merge " in result.err
    assert ledger(["merge", f"{name}.ledger"])[::2] == (0, "")
    assert table["Mira.stress.marked"] == 1


def test_another_campaign_with_a_like_name_is_no_conflicted_copy(table):
    Driver("table 2.ledger").given("new Sequel")
    assert "several campaigns" in ledger("status").err
    assert table.run("status").err == ""


def test_of_two_campaigns_in_a_folder_the_one_that_is_not_named_takes_the_merge(table):
    copy_of(table, "laptop.ledger").given("note rain")
    assert ledger("merge laptop.ledger").code == 0
    table.when("export all.jsonl")
    assert "rain" in read("all.jsonl")


@pytest.mark.parametrize("game", games.GAMES)
def test_any_play_in_any_game_can_be_merged_both_ways(game):
    chance = random.Random(0)
    improviser = Improviser(games.load(game), chance)

    def play(campaign, moves):
        for _ in range(moves):
            newest = campaign.entry().n
            played, aim = (
                improviser.play(campaign.state(), newest + 1),
                chance.randint(2, newest + 1),
            )
            other = [Undo(), Redo(), Strike(aim, forgive=True), Dispute(aim, "no")]
            with suppress(Refusal):
                if not played or chance.random() < 0.2:
                    campaign.do(chance.choice(other))
                elif chance.random() < 0.1:
                    campaign.correct(aim, played.step.full_command, forgive=True)
                else:
                    campaign.do(played.step.full_command)

    def merge(here, there):
        drop = set()
        while True:
            try:
                return here.merge(there, drop=drop, forgive=chance.random() < 0.5)
            except Unmergeable as refusal:
                drop |= refusal.impossible.keys()

    def secrets(*campaigns):
        return {
            word
            for campaign in campaigns
            for word in re.findall(r"Zzyzx\w*", str(list(campaign.export())))
        }

    with Campaign.create("table.ledger", "Random", game=game) as one:
        play(one, 25)
        one.backup(OTHER)
        with Campaign.open(OTHER) as other:
            for here, there in [(one, other), (other, one)] * 2:
                play(here, 8)
                play(there, 15)
                public, before = secrets(here, there), here.state()
                if merge(here, there).entries and chance.random() < 0.5:
                    here.undo()
                    assert here.state() == before
                    merge(here, there)
                assert here.merge(there).entries == ()
                assert secrets(here) <= public
    assert_verified(Driver(), Driver(OTHER))
