"""Correcting or striking an entry decides all later play again."""

import random
from pathlib import Path

import pytest

from ledger import games
from ledger.campaign import Campaign, Refusal, Submission
from ledger.core.commands import Bookkeeping, Correct
from ledger.games.daggerheart.rules import wounds
from ledger.mechanics.turn import Fix
from projections.party import status
from tests.support.improvise import Improviser


def test_a_strike_decides_later_play_again(table):
    table.given("gain fear 10", "roll mira 2,9", "strike 5")
    assert table["fear"] == 3


def test_what_was_struck_stays_struck_under_a_later_correction(table):
    table.given("gain fear 1", "gain fear 2", "gain fear 4", "strike 5", "strike 7")
    assert table["fear"] == 4
    assert [table.given("undo")["fear"] for _ in range(2)] == [8, 9]


def test_the_latest_correction_of_a_step_is_the_one_in_force(table):
    table.given("gain fear 1", "note later", 'correct 5 "gain fear 2"', 'correct 5 "gain fear 4"')
    assert table.given("strike 6")["fear"] == 6


def test_a_snapshot_from_before_a_strike_does_not_restore_it(table):
    Path("long.play").write_text(
        "gain fear 4\n" + "note on the road\n" * 300 + "gain fear 1\n", encoding="utf-8"
    )
    table.given("play long.play", "strike 5", 'correct 306 "gain fear 2"')
    assert table["fear"] == 4


def test_an_entry_keeps_its_number_and_its_dice_through_corrections(table):
    faces = table.json("roll mira --adv")["dice"]
    table.given('correct 5 "roll bram"', "note later")
    assert [die["face"] for die in table.json('correct 5 "roll mira --dis"')["dice"]] == [
        die["face"] for die in faces
    ]
    assert "corrected by #8" in table.when("audit 5")
    assert table.json("verify")["sealed_rolls"] == 1


def test_new_faces_in_a_correction_are_someones_word(table):
    table.given("roll mira", 'correct 5 "roll mira --dice 12,12"')
    assert "typed in at #6" in table.when("audit 5")


def test_a_correction_reaches_across_a_rest_and_a_death(table):
    table.given(
        "mark bram hp 4",
        "rest short",
        "move bram tend 1",
        "rest finish 1",
        "mark bram hp 6",
        "death bram avoid 2",
    )
    assert (
        table.given('correct 3 "add Bram --hp 7 --level 1"')["Bram.scars"],
        table["Bram.state"],
    ) == (0, "unconscious")


def test_play_that_is_no_longer_possible_is_named_and_can_be_dropped_or_forgiven(table):
    table.given("gain mira hope 2", "spend mira hope 3")
    assert "#6: Mira has 2 Hope" in table.refused("strike 5")
    assert table.given("strike 5 --drop 6")["Mira.hope.value"] == 2
    assert table.given("undo", "strike 5 --forgive")["Mira.hope.value"] == 0
    assert "forgiven" in table.when("audit 6")
    assert table.given('correct 4 "session start Again"')["Mira.hope.value"] == 0


def test_a_correction_never_rolls(table):
    assert "never rolled" in table.given("roll mira").refused('correct 5 "roll mira --adv"')
    assert "#7" in table.given("rest long", "move mira tend").refused('correct 6 "rest short"')


def test_a_struck_name_is_not_taken_for_a_longer_one(table):
    table.given("add Tess --hp 6", "add Tessa --hp 6", "mark tess hp")
    assert "called 'Tess'" in table.refused("strike 5")


@pytest.mark.parametrize(
    ("number", "cause"),
    [(1, "creation"), (5, "#6 has undone it"), (6, "not a step of play"), (99, "no entry")],
)
def test_only_a_step_in_force_can_be_struck(table, number, cause):
    assert cause in table.given("note slip", "undo").refused(f"strike {number}")


def test_a_dry_run_shows_all_that_would_change_and_writes_nothing(table):
    table.given("mark mira hp 2", "damage mira 14")
    said = table.when('correct 5 "mark mira hp 3" --dry-run')
    assert "#6 now: Mira takes 14 damage: Severe. Mira is dying." in said
    assert "HP 5 → 6" in said
    assert table["entry"] == 6


def test_a_correction_settles_a_dispute_until_it_is_undone(table):
    table.given("roll mira 8,4", "dispute 5 rope --by mi")
    assert [
        table.given(line)["open_disputes"]
        for line in ('correct 5 "roll mira +2"', "undo", "redo", "rewind 5", "uphold 5")
    ] == [[], [5], [], [5], []]
    assert 'Mira: "rope" (the GM was right: #11 lets the entry stand)' in table.when("disputes")


def test_a_correction_stores_only_the_steps_that_change(table):
    table.given("mark mira hp", *["note filler"] * 30, "clear mira hp 2", "strike 5")
    with table.open() as campaign:
        assert [step.n for step in campaign.entry().revised] == [36]


def test_a_rule_fixed_since_is_named_before_a_correction_applies_it(table, monkeypatch):
    table.given("note first", "damage mira 7")
    monkeypatch.setattr(wounds, "severity", lambda *_: 1)
    game = games.load("daggerheart")
    monkeypatch.setattr(game, "revision", game.revision + 1)
    monkeypatch.setattr(game, "fixes", [Fix(game.revision, "softer", lambda _, step: step.n == 6)])
    monkeypatch.setitem(vars(game), "codec", type(game).codec.func(game))
    assert table["Mira.hp.marked"] == 2
    assert "fixed since #6" in table.refused("strike 5")
    assert table.given("strike 5 --yes")["Mira.hp.marked"] == 1
    assert table.json("verify")["other_rules"] == 1


@pytest.mark.parametrize(
    "between",
    [["undo"], ["undo", "note x", "roll bram"], ["strike 5"], ["rewind 4"], ['correct 5 "note x"']],
)
def test_a_roll_made_again_is_flagged_everywhere(table, between):
    number = table.given("roll mira agility", *between).json("roll mira 17h")["entry"]
    assert "#5 was taken back" in table.when(f"audit {number}")
    assert f"#{number} was rolled in its place" in table.when("audit 5")
    assert "second try: #5" in table.when("replay")
    assert table.json("stats")["second_tries"] == [{"entry": number, "repeats": 5, "who": "Mira"}]


def test_a_roll_revived_by_a_rewind_is_flagged_too(table):
    table.given("roll mira", "undo", "roll mira", "rewind 5")
    assert "rolled again as #7" in table.when("replay")
    assert "#7 was rolled in its place" in table.when("audit 5")


def test_a_redone_roll_leaves_the_next_one_unflagged(table):
    assert table.given("roll mira", "undo", "redo").json("roll mira")["flags"] == []


def _try(campaign, order):
    try:
        return campaign.submit(order)
    except Refusal:
        return None


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", ["daggerheart", "fallen-empire", "freedom-fantasies"])
def test_a_corrected_campaign_equals_a_fresh_one_played_with_the_corrected_commands(
    game, seed, monkeypatch
):
    chance = random.Random(seed)
    monkeypatch.setattr("os.urandom", chance.randbytes)
    with (
        Campaign.create("a", "T", game=game) as played,
        Campaign.create("b", "T", game=game) as fresh,
    ):
        improviser = Improviser(played.game, chance)

        def improvised(at):
            return Submission(
                improviser.play(played.state(at), at + 1, tries=400).step.full_command
            )

        def play():
            for _ in range(100):
                _try(played, improvised(played.entry().n))
            aims = [chance.randint(2, played.entry().n) for _ in range(40)]
            return [_try(played, Submission(Correct(n), instead=improvised(n - 1))) for n in aims]

        def play_afresh():
            for _, step, _, _ in played.history().replayed_steps(2):
                if not isinstance(step.command, Bookkeeping):
                    faces = [die.face for die in step.full_dice if die.origin != "imported"]
                    fresh.do(step.full_command, dice=faces or None)

        assert any(played.atomically(play))
        fresh.atomically(play_afresh)
        assert status(fresh).facts | {"entry": 0} == status(played).facts | {"entry": 0}


def test_an_audit_tells_what_an_entry_changes_since_a_correction(table):
    table.given("gain fear 3", "gain fear 1", 'correct 5 "gain fear 5"')
    assert "At first Fear 2 → 5 Changes now Fear 2 → 7" in table.when("audit 5")


def test_an_audit_names_the_entry_that_brought_in_the_present_faces(table):
    table.given("roll mira 9,4", 'correct 5 "roll mira 3,8"', 'correct 5 "roll mira --vs 5"')
    assert "Dice now Hope d12: 3, typed Fear d12: 8, typed" in table.when("audit 5")
    assert "typed in at #6" in table.when("audit 5")
    assert "drawn at #8" in table.given("reroll both").when("audit 5")


@pytest.mark.parametrize("order", [1, -1])
def test_a_roll_made_again_is_flagged_between_secret_and_open(table, order):
    first, second = ["dice d20 --secret", "dice d20 --by mira"][::order]
    assert table.given(first, "undo", second).json("audit 7")["repeats"] == 5


def test_a_correction_takes_a_name_in_lower_case_or_as_it_is_today(table):
    table.given("mark mira hp", "set mira --name Myra")
    table.given('correct 5 "mark myra hp 2"', 'correct 2 "add mira --hp 9"')
    assert table["Myra.hp"] == {"marked": 2, "max": 9}
