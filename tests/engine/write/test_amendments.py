"""A correction that gives only what differs, such as `+2` or `--vs 12`."""

import pytest

from tests.support.driver import Driver


def standing(table, number):
    with table.open() as campaign:
        step = campaign.history().status_of(number).step
    return step.full_command, [die.face for die in step.full_dice], step.full_events


def alike(table, first, change, whole):
    """Check that correcting one part has the same result as giving the whole command."""
    number = table.json(first)["entry"]
    table.when(f'correct {number} "{whole}"')
    wanted = standing(table, number)
    table.given("undo", f"correct {number} {change}", "verify")
    assert standing(table, number) == wanted


@pytest.mark.parametrize(
    ("first", "change", "whole"),
    [
        ("roll mira agi --vs 14", "+2", "roll mira agi +2 --vs 14"),
        ("roll mira +1", "-3", "roll mira -2"),
        ("roll mira +1", "--mod 3", "roll mira +3"),
        ("roll mira +1", "-m -3", "roll mira -3"),
        ("roll mira agi --vs 14", "--vs 12", "roll mira agi --vs 12"),
        ("roll mira agi --vs 14", '"--vs 12" +1', "roll mira agi +1 --vs 12"),
        ("roll mira agi --vs 14", "-v12 -x sail", "roll mira agi --vs 12 -x sailor"),
        ("roll mira --adv --vs 14", "--no-adv --no-vs", "roll mira"),
        ("roll mira --adv", "--no-adv --dis", "roll mira --dis"),
        ("roll mira agi", "bram", "roll bram agi"),
        ("roll mira agi", "str", "roll mira str"),
        ("roll mira agi", "--who bram", "roll bram agi"),
        ("roll mira 9,4", "4,9", "roll mira 4,9"),
        ("roll mira 9,4", "--dice 4,9", "roll mira 4,9"),
        ("roll mira 9,4", "--adv -d 9,4,2", "roll mira 9,4,2 --adv"),
        ("damage mira 6", "+2", "damage mira 8"),
        ("damage mira 6", "15 --armor", "damage mira 15 --armor"),
        ("damage mira 2d6+1", "-1", "damage mira 2d6"),
        ("dice 2d6 --secret", "+2", "dice 2d6+2"),
        ("dice d6 -d 3", "+d4 -d 3,2", "dice d6+d4 -d 3,2"),
        ("mark mira stress", "+1", "mark mira stress 2"),
        ("mark mira stress", "hp 3", "mark mira hp 3"),
        ("note ambush", "--secret", "note ambush --secret"),
        ("set mira --trait agility=1", "--trait str=2", "set mira --trait agility=1,strength=2"),
        ("roll mira", '"roll bram" --vs 9', "roll bram --vs 9"),
        ("roll mira", "roll bram --vs 9", "roll bram --vs 9"),
    ],
)
def test_a_correction_can_name_only_what_differs(table, first, change, whole):
    alike(table, first, change, whole)


@pytest.mark.parametrize(
    ("game", "sheet", "first", "change", "whole"),
    [
        ("fallen-empire", "--mental 3", "roll oda mental", "-1", "roll oda mental --bonus -1"),
        ("fallen-empire", "", "harm oda lesser cut", "severe", "harm oda severe cut"),
        ("freedom-fantasies", "--hp 8", "roll oda --vs 9", "+2", "roll oda --vs 9 --mod 2"),
        ("jackrealms", "", "action oda --bet 1", "--bet 2", "action oda --bet 2"),
    ],
)
def test_a_correction_can_name_only_what_differs_in_every_game(game, sheet, first, change, whole):
    alike(Driver().given(f"new Test -g {game}", f"add Oda {sheet}"), first, change, whole)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("correct 5 rol mira", "'rol' is not a step of play, nor a part of `roll`"),
        ("correct 5 --vss 3", "Did you mean '--vs'?"),
        ("correct 5 --vs", "--vs needs a value"),
        ("correct 5 --vs 14", "#5 is like that already"),
        ("correct 5 --no-who", "cannot do without its character"),
        ("correct 5 +9999999", "at most 1,000,000"),
        ("correct 5 --adv", "never rolled"),
        ("correct 5 1,2 -d 3,4", "given twice"),
        ("correct 5", "is missing"),
        ('correct 5 ""', "like that already"),
        ("correct 4 +2", "no one number to add"),
        ("correct 6 --no-secret", "ledger reveal 6"),
        ("correct 4 --title 'the spy --secret'", "seems to ask for a secret"),
        ("correct 9 +2", "there is no entry #9"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(table, line, said):
    assert said in table.given("roll mira --vs 14", "note x --secret").refused(line)


def test_a_retry_does_not_add_twice_and_python_takes_the_same_words(table):
    table.given("roll mira", "correct 5 +2 --id once", "correct 5 +2 --id once")
    with table.open() as campaign:
        assert campaign.correct(5, "+1", note="the rope").entry.n == 7
    assert standing(table, 5)[0].mod == 3


def test_a_dry_run_shows_each_step_as_it_would_become_and_the_table_before_and_after(table):
    table.given("mark mira stress 5", "note rain", "mark mira stress", "roll bram 9,4")
    said = table.when("correct 5 +1 --drop 8 --dry-run")
    assert "#7 was: Mira marks 1 Stress." in said
    assert "Mira's Stress 5 → 6 of 6 marked #7 now:" in said
    assert "#8 now: struck." in said
    assert "#6" not in said
    before, after = said.partition("The table before:")[2].split("The table after:")
    assert ("□□□□□□ 0/6" in before, "HP ■□□□□□ 1/6" in after) == (True, True)
    steps = table.json("correct 5 +1 --drop 8 --dry-run")["would_become"]
    assert [step["entry"] for step in steps] == [5, 7, 8]
    assert [change["label"] for change in steps[1]["now"]["changes"]] == ["HP"]
    assert table["entry"] == 8


@pytest.mark.parametrize(
    ("first", "change", "whole"),
    [
        ("foe add troll", "--name wisp", "foe add wisp"),
        ("foe add troll", "--count 2", "foe add troll --count 2"),
        ("foe add Ogre --hp 8", "--name Troll", "foe add Troll --hp 8"),
    ],
)
def test_naming_something_else_in_the_library_brings_its_numbers(table, first, change, whole):
    alike(table.given("library add --sample"), first, change, whole)


def test_numbers_from_the_library_stay_through_a_correction_and_a_merge(table):
    laptop = Driver("laptop.bak")
    table.given("backup laptop.bak", "library add --sample", "foe add troll")
    table.given("library remove --all", "correct 5 --count 2")
    laptop.given("merge table.ledger", "verify")
    assert standing(laptop, 6)[0] == standing(table, 5)[0]
    assert standing(table, 5)[0].block.hp == 6


def test_a_dry_run_leaves_out_the_steps_and_sheets_that_come_to_the_same(table):
    table.given(
        "set mira --hp +1", *["set mira --evasion +1", "damage mira 3", "clear mira hp"] * 9
    )
    result = table.run('correct 5 "set mira --hp +2" --dry-run')
    assert (result.said.count(" was: "), "Bram" in result.said) == (1, False)
    assert "to the same effect: #6, #9" in result.said
    assert len(result.out.splitlines()) < 25
