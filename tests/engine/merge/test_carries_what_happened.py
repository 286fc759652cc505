"""A merge neither loses nor doubles play, and touches no more than it did in the other copy."""

import random
import shutil

import pytest

from tests.engine.merge.test_merge import OTHER, assert_nothing_to_merge, assert_verified, copy_of
from tests.support.driver import Driver, read, write

MERGE = f"merge {OTHER}"
SHEET = "Character,d20\nAna,3\nBo,17\nAna,12\nBo,8\nAna,19\nBo,1\nAna,6\nBo,14\n"


def rows(count, seed=1):
    chance = random.Random(seed)
    return "".join(
        f"{chance.choice(('Ana', 'Bo'))},{chance.randint(1, 20)}\n" for _ in range(count)
    )


def imported(table, text, name="r.csv"):
    return table.given(f"import {write(name, text)}")


def rolls(table, view=""):
    return table.json(f"stats {view}")["rolls"]


# Imported rolls


@pytest.mark.parametrize(
    ("ours", "theirs", "name", "count"),
    [
        (SHEET, SHEET, "r.csv", 8),
        (SHEET, SHEET, "renamed.csv", 8),
        (SHEET + rows(292), SHEET + rows(312), "r.csv", 320),
        (SHEET + rows(312), SHEET + rows(292), "r.csv", 320),
        (SHEET + rows(40), "Character,d20\n" + rows(48, seed=2), "r.csv", 96),
    ],
    ids=["the same", "another name", "more there", "more here", "other rolls"],
)
def test_a_sheet_that_both_copies_imported_counts_once(table, ours, theirs, name, count):
    laptop = imported(copy_of(table), theirs, name)
    imported(table, ours).given(MERGE)
    assert rolls(table) == rolls(laptop.given("merge table.ledger")) == count
    assert_nothing_to_merge(table, laptop)
    assert_verified(table, laptop)


def test_a_merged_sheet_can_be_imported_again(table):
    imported(copy_of(table), SHEET + rows(20))
    imported(table, SHEET).given(MERGE)
    assert rolls(imported(table, SHEET + rows(21))) == 29


@pytest.mark.parametrize(("ours", "count"), [("", 10), ("Ana,12\n", 10)])
def test_a_new_row_that_equals_an_old_one_is_carried(table, ours, count):
    laptop = imported(copy_of(imported(table, SHEET)), SHEET + "Ana,12\nAna,12\n")
    assert rolls(imported(table, SHEET + ours).given(MERGE)) == count
    assert_nothing_to_merge(table, laptop)


def test_a_row_that_only_the_other_copy_marked_secret_becomes_secret_here(table):
    marked = SHEET.replace("d20\n", "d20,Secret\n").replace("Bo,8", "Bo,8,yes")
    laptop = imported(copy_of(table), marked)
    imported(table, SHEET).given(MERGE)
    assert (rolls(table), rolls(table, "--players")) == (8, 7)
    assert_nothing_to_merge(table, laptop)
    assert_verified(table)


def test_an_edit_or_a_strike_of_a_row_follows_it(table):
    laptop = imported(imported(copy_of(table), SHEET), SHEET.replace("Ana,19", "Ana,9"))
    laptop.given("strike 5")
    imported(table, SHEET).given(MERGE)
    assert table.json("stats")["dice"] == laptop.json("stats")["dice"]
    assert_nothing_to_merge(table, laptop)


def test_a_row_that_differs_between_the_two_sheets_is_asked_about(table):
    imported(copy_of(table), SHEET.replace("Ana,19", "Ana,9"))
    assert "#9: it may be the same as #9 here" in imported(table, SHEET).refused(MERGE)
    assert rolls(table.given(f"{MERGE} --drop 9")) == 8


def test_imported_rolls_never_join_a_session_that_only_has_the_same_number(table):
    imported(copy_of(table), SHEET)
    table.given("session start Marsh", "roll mira", MERGE)
    assert [table.json(f"stats --session {n}")["rolls"] for n in (2, 3)] == [1, 8]


# No more than it touched there


def test_an_encounter_brings_in_only_those_who_were_staged_there(table):
    laptop = copy_of(table.given("foe add Rat --hp 5 --in Cellar")).given("encounter start cellar")
    table.given("foe add Vampire --hp 9 --in Cellar", MERGE, "export players.jsonl")
    assert list(table["foes"]) == ["Rat"]
    assert "Vampire" not in read("players.jsonl")
    assert "starts, with Vampire" in table.when("encounter start cellar")
    assert_verified(table, laptop)


def test_dropping_an_encounter_keeps_those_who_were_staged_only_here(table):
    copy_of(table.given("foe add Rat --hp 5 --in Cellar")).given("encounter remove cellar")
    listed = table.given("foe add Vampire --hp 9 --in Cellar", MERGE).when("encounter list")
    assert ("Vampire" in listed, "Rat" in listed) == (True, False)


@pytest.mark.parametrize(
    ("shared", "ours", "theirs", "path", "value"),
    [
        (
            [],
            ["foe add Dragon --hp 12"],
            ["foe add Rat --hp 1", "foe clear"],
            "foes.Dragon.hp.max",
            12,
        ),
        ([], ["countdown add Fuse 3 -k standard"], ["roll mira"], "countdowns.Fuse.value", 3),
        ([], ["countdown add Fuse 1 -k standard -s"], ["roll mira"], "countdowns.Fuse.value", 1),
        ([], ["add Tess --hp 6", "sync fear=0"], ["rest long", "rest finish 1"], "fear", 3),
        (
            [],
            ["add Tess --hp 6", "effect add tess Ward --until session"],
            ["session end"],
            "Tess.effects",
            ["Ward"],
        ),
        (
            ["foe add Rat --count 3 --minion 3"],
            ["damage rat2 1"],
            ["damage rat1 3"],
            "foes.Rat3.defeated",
            False,
        ),
        (
            ["foe add Ogre --hp 8 --damage 1d6"],
            ["attack mira 19 --by ogre"],
            ["damage mira 2"],
            "damage_owed",
            {"Ogre": ["Mira"]},
        ),
        (
            ["foe add Rat --count 2 --hp 9 --difficulty 1", "attack rat1 9,4 --by mira"],
            ["attack rat2 9,4 --by mira"],
            ["damage --dice 2"],
            "damage_owed",
            {"Mira": ["Rat2"]},
        ),
        (
            [],
            ["foe add Rat --count 2 --hp 9"],
            ["foe add Rat --count 2 --hp 1", "damage rat1,rat2 1"],
            "foes.Rat2.hp.marked",
            0,
        ),
    ],
)
def test_a_step_leaves_alone_what_it_did_not_touch_there(table, shared, ours, theirs, path, value):
    laptop = copy_of(table.given(*shared)).given(*theirs)
    assert table.given(*ours, MERGE)[path] == value
    # A correction decides the carried steps again, as narrowly.
    assert table.given("correct 2 '--evasion 12'")[path] == value
    assert "Fuse" not in table.when("log --players") or "-s" not in ours[0].split()
    assert_verified(table, laptop)


def test_a_hit_that_both_copies_settled_is_not_dealt_twice(table):
    table.given("foe add Ogre --hp 8 --damage 1d6", "attack mira 19 --by ogre")
    copy_of(table).given("damage mira 5")
    assert "#7: it was for Ogre's hit on Mira" in table.given("damage mira 5").refused(MERGE)


def test_a_correction_that_would_publish_more_here_is_asked_about(table):
    laptop = copy_of(table.given("foe add Rat --hp 5 --in Cellar"))
    laptop.given('correct 5 "foe add Vampire --hp 9 --in Cellar"')
    assert "show the players Vampire" in table.given("encounter start cellar").refused(MERGE)
    assert list(table.given(f"{MERGE} --keep 6")["foes"]) == ["Vampire"]


def test_a_secret_step_that_would_be_public_here_is_asked_about(table):
    copy_of(table.given("countdown add Doom 4 --secret")).given("countdown tick doom")
    assert "#6: here it would show the players" in table.given("reveal doom").refused(MERGE)


# What would hardly happen twice


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["level-up mira"], "level-up mira"),
        (["level-up party"], "level-up mira --hp +1"),
        (["set mira --level 2"], "level-up mira"),
        (["level-up mira", "set mira --name Mara"], "level-up mira"),
        (["set mira --hp +1"], "set mira --hp +1"),
        (["scar mira add burn"], "scar mira add Burn"),
        (["session start 'The ford'"], "session start 'the ford'"),
        (["foe add Rat --hp 1 --in Cellar"], "foe add Rat --hp 1 --in cellar"),
    ],
)
def test_a_step_that_both_copies_have_stops_the_merge(table, ours, theirs):
    copy_of(table).given(theirs)
    said = table.given("note dawn", *ours).refused(MERGE)
    assert "#5: it may be the same as #6 here" in said
    assert ("--drop 5" in said, "--keep 5" in said) == (True, True)


@pytest.mark.parametrize(("choice", "level"), [("--drop 5", 3), ("--keep 5", 4)])
def test_the_gm_says_once_whether_it_happened_twice(table, choice, level):
    copy_of(table).given("level-up mira", "level-up mira", "level-up bram")
    table.given("note dawn", "level-up mira", f"{MERGE} {choice}")
    assert (table["Mira.level"], table["Bram.level"]) == (level, 3)
    assert table.json(MERGE)["entry"] is None


@pytest.mark.parametrize("options", ["--keep 9", "--keep 5 --drop 5"])
def test_keeping_what_cannot_be_kept_is_refused(table, options):
    copy_of(table).given("level-up mira")
    assert "ke" in table.refused(f"{MERGE} {options}")


# The record


@pytest.mark.parametrize(
    ("shared", "theirs", "about"),
    [
        ([], ["roll mira", "dispute 5 no", "dispute 6 rude"], ["roll", "dispute"]),
        ([], ["roll mira", "undo", "dispute 6 why"], ["merge"]),
        (["roll mira"], ["undo", "dispute 6 why"], ["strike"]),
        ([], ["roll mira", "reroll hope", "dispute 6 why"], ["roll"]),
        ([], ["cut otter", "dispute 5 why"], ["merge"]),
    ],
)
def test_every_open_dispute_is_carried_by_the_first_merge(table, shared, theirs, about):
    laptop = copy_of(table.given(*shared)).given(*theirs)
    table.given("note dawn", MERGE)
    disputed = [table.json(f"audit {n}")["told"]["kind"] for n in table["open_disputes"]]
    assert disputed == about
    laptop.given("merge table.ledger")
    assert_nothing_to_merge(table, laptop)
    table.given(*(f"uphold {n}" for n in table["open_disputes"]))
    assert laptop.given("merge table.ledger")["open_disputes"] == []
    assert_verified(table, laptop)


def test_requests_and_their_answers_are_carried(table):
    laptop = copy_of(table.given("request gain fear", "request rest short"))
    laptop.given("approve 5", "decline 6", "request gain fear 2", "approve", "request rest long")
    table.given("note dawn", MERGE)
    assert (table["fear"], [request["command"] for request in table["open_requests"]]) == (
        5,
        ["rest long"],
    )
    assert table.when("log").count("and approved") == 2
    laptop.given("merge table.ledger")
    assert_nothing_to_merge(table, laptop)
    assert_verified(table, laptop)


def test_a_request_is_not_granted_twice_nor_aimed_at_another_entry(table):
    copy_of(table.given("request gain fear")).given("approve", "note x", "request strike 7")
    said = table.given("note dawn", "approve").refused(MERGE)
    assert "#6: it may be the same as #7 here" in said
    assert "#8: it asks about an entry" in said


# The library


def stat_block(name, hp):
    text = f'[[adversary]]\nname = "{name}"\nhp = {hp}\ndifficulty = 10\n'
    return f"library add {write(f'{name}{hp}.toml', text)}"


def hp_of(table, name):
    return table.given(f"foe add {name}")[f"foes.{name}.hp.max"]


def test_the_library_comes_even_if_no_play_does(table):
    table.given(f"backup {OTHER}", f"-c {OTHER} library add --sample")
    assert "Added to the library" in table.when(f"{MERGE} --dry-run")
    assert "Toll Troll" not in table.run("library list").said
    assert "Toll Troll" in table.given(MERGE).when("library list")
    assert "nothing to merge" in table.when(MERGE)


def test_each_listing_is_taken_from_the_copy_that_changed_it(table):
    laptop = copy_of(table.given(*(stat_block(name, 1) for name in ("Ant", "Bat", "Cat", "Dog"))))
    laptop.given(stat_block("Ant", 2), stat_block("Cat", 2), stat_block("Elk", 2))
    table.given(stat_block("Bat", 3), stat_block("Cat", 3), "library remove dog")
    assert table.json(MERGE)["library"] == {"added": ["Elk"], "updated": ["Ant"], "left": ["Cat"]}
    assert [hp_of(table, name) for name in ("Ant", "Bat", "Cat", "Elk")] == [2, 3, 3, 2]
    assert "Dog" not in table.when("library list")


def test_a_merge_that_stops_leaves_the_library_alone(table):
    copy_of(table).given("library add --sample", "level-up mira")
    table.given("note dawn", "level-up mira").refused(MERGE)
    assert "Toll Troll" not in table.run("library list").said


def test_a_carried_reveal_stops_if_its_step_names_more_here(table):
    table.given("foe add Lurker --hp 3 --difficulty 9 --in Gate")
    laptop = copy_of(table).given("encounter remove Gate")
    laptop.given(f"reveal {laptop.json('status')['entry']}")
    table.given("foe add Rat --hp 3 --difficulty 9 --in Gate")
    assert "would show the players Lurker" in table.refused(MERGE)


# Things that have the same name


@pytest.mark.parametrize(
    ("shared", "ours", "theirs"),
    [
        ("foe add Rat --hp 3", "foe clear; foe add Rat --hp 12", "foe clear --note late"),
        ("foe add Rat --hp 3", "foe clear; foe add Rat --hp 12", "damage rat 1"),
        (
            "countdown add Doom 6",
            "countdown remove doom; countdown add Doom 8",
            "countdown tick doom",
        ),
        ("session start", "session end; session start", "session end --note late"),
    ],
)
def test_a_step_does_not_fall_unasked_on_a_later_thing_of_that_name(table, shared, ours, theirs):
    number = copy_of(table.given(shared)).given(theirs)["entry"]
    before = table.given(*ours.split("; ")).json("status")
    assert f"#{number}: it was about another" in table.refused(MERGE)
    after = table.given(f"{MERGE} --drop {number}").json("status")
    assert after | {"entry": 0} == before | {"entry": 0}


@pytest.mark.parametrize("theirs", ["encounter start cellar --note x", "encounter remove cellar"])
def test_an_encounter_that_was_used_up_and_staged_again_is_not_touched_unasked(table, theirs):
    staging = "foe add Rat --hp 3 --in Cellar"
    copy_of(table.given(staging)).given(theirs)
    assert "count twice" in table.given("encounter start cellar", staging).refused(MERGE)


def test_a_step_follows_a_renamed_character_and_not_their_old_name(table):
    copy_of(table).given("mark mira hp 2")
    table.given("set mira --name Myra", "add Mira --hp 5", MERGE)
    assert (table["Myra.hp.marked"], table["Mira.hp.marked"]) == (2, 0)


def test_a_roll_does_not_change_its_outcome_unasked(table):
    table.given(
        "foe add Ogre --hp 8 --difficulty 12", "equip mira Foil --trait knowledge --damage d6"
    )
    number = copy_of(table).given("attack ogre 8,4 --by mira")["entry"]
    assert "another outcome" in table.given("effect add mira Hex --attack -3").refused(MERGE)
    assert "Failure" in table.when(f"{MERGE} --keep {number}")


def test_the_scar_that_was_healed_there_is_the_one_healed_here(table):
    copy_of(table.given("scar mira add limp")).given("scar mira heal")
    assert "limp" in table.given("scar mira add burn").when(MERGE)
    assert "burn" in table.when("status mira")


def test_armor_is_not_marked_against_this_copys_hit(table):
    copy_of(table.given("set mira --armor 3", "damage mira 9")).given("armor mira")
    assert "another hit" in table.given("damage mira 16").refused(MERGE)


@pytest.mark.parametrize(
    ("ours", "theirs"), [("--hp +1", "--hp +1 --evasion 12"), ("--hp 7", "--hp +1")]
)
def test_one_advancement_is_asked_about_however_it_was_typed(table, ours, theirs):
    copy_of(table).given(f"set mira {theirs}")
    assert "count twice" in table.given(f"set mira {ours}").refused(MERGE)


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_listing_that_the_other_copy_took_back_to_an_old_version_is_updated(table, by_hand):
    def pike(hp):
        return write("pike.toml", f'[[adversary]]\nname = "Pike"\nhp = {hp}\ndifficulty = 9\n')

    table.given(f"library add {pike(6)}").given(f"library add {pike(8)}")
    laptop = Driver(shutil.copy(table.location, OTHER)) if by_hand else copy_of(table)
    laptop.given(f"library add {pike(6)}", "merge table.ledger")
    for copy in (laptop, table.given(MERGE)):
        assert copy.json("library show pike")["numbers"]["hp"] == 6
