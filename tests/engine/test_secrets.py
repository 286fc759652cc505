"""Nothing that players can read or export holds the GM's secrets."""

import pytest

from ledger.campaign import Refusal
from ledger.games.daggerheart.commands import Roll
from ledger.mechanics.notes import Note
from tests.support.driver import Driver, read, thawed

MARKER = "zzyzx"
READINGS = (
    "status",
    "log --all",
    "replay --from 1",
    "diff 1 20",
    "why fear",
    "stats",
    "disputes",
    "verify",
    "settings",
)


@pytest.fixture
def plotted(table):
    return table.given(
        "note zzyzx-note --secret",
        "dice 1d20+7654 --secret --by zzyzx-spy --note zzyzx-roll",
        "countdown add zzyzx-clock 9 --kind progress --secret",
        "countdown add zzyzx-timer 2 --kind standard --secret",
        "roll mira 9,4 --vs 5 --for zzyzx-c --note zzyzx-aim",
        "countdown tick zzyzx-c --note zzyzx-tick",
        "undo --note zzyzx-slip",
        "redo",
        "roll bram",
        'correct 5 "note zzyzx-better" --note zzyzx-why',
        'correct 7 "countdown add zzyzx-clock 8 --kind progress"',
        'correct 9 "roll mira --vs 5"',
        "dispute 6 suspicious",
        "strike 10 --note zzyzx-struck",
        "undo",
        "rest long",
        "move mira project zzyzx-c",
        "rest finish",
    )


def test_no_secret_is_in_any_export_after_undos_and_corrections(plotted):
    for ending in ("jsonl", "csv", "md", "html"):
        plotted.given(f"export players.{ending}", f"export gm.{ending} --gm")
        assert MARKER not in read(f"players.{ending}").lower()
        assert MARKER in read(f"gm.{ending}")


def test_no_secret_is_on_any_players_screen(plotted):
    for line in (*READINGS, *(f"audit {number}" for number in range(1, plotted["entry"] + 1))):
        assert MARKER not in plotted.when(f"{line} --players") + plotted.when(
            f"{line} --players --json"
        ), line
    for line in ("why zz", "log --who zz", "status zz"):
        assert MARKER not in plotted.refused(f"{line} --players")
    assert plotted.when("log --players --find zzyzx") == "No entry fits."


def test_the_seed_leaves_only_by_backup(plotted):
    ((seed,),) = plotted.sql("SELECT state FROM stored_events WHERE originator_id = 'seeds'")
    plotted.given("export gm.jsonl --gm", "backup copy.ledger")
    assert seed.hex() not in read("gm.jsonl")
    assert Driver("copy.ledger").sql(
        "SELECT state FROM stored_events WHERE originator_id = 'seeds'"
    ) == [(seed,)]


def test_a_gm_export_restores_to_the_same_answers_at_every_entry(plotted):
    plotted.given("export gm.jsonl --gm")
    restored = Driver("copy.ledger").given("new Other --from gm.jsonl")
    for number in range(1, plotted["entry"] + 1):
        for line in (f"status --at {number}", f"audit {number}"):
            assert restored.json(line) == plotted.json(line)


def test_a_players_copy_plays_on_but_cannot_correct_across_a_secret(plotted):
    plotted.given("export players.jsonl")
    restored = Driver("copy.ledger").given("new Other --from players.jsonl", "roll mira")
    assert "not in this copy" in restored.refused('correct 4 "session start Other"')
    assert restored.given("strike 23").json("verify")["entries"] == 24


def test_a_reveal_publishes_one_entry_for_good_and_proves_it(plotted):
    plotted.given(
        "reveal 6 --with-note", "undo --steps 3", "export players.jsonl", "export players.md"
    )
    assert "zzyzx-roll" in read("players.md")
    assert "zzyzx-clock" not in read("players.jsonl")
    assert "The faces are roll 1 of" in plotted.when("audit 6 --players")
    assert plotted.json("verify players.jsonl")["ok"]
    assert "revealed by #23" in plotted.refused("reveal 6")


def test_a_revealed_countdown_shows_its_value_and_stays_public_through_an_undo(table):
    table.given("countdown add Doom 6 --secret", "countdown tick doom 2")
    values = []
    for line in (
        "reveal doom",
        "countdown tick doom",
        "undo",
        "undo",
        'correct 5 "countdown add Doom 9 --secret"',
    ):
        values.append(table.given(line).json("status --players")["countdowns"]["Doom"]["value"])
    assert values == [4, 3, 4, 6, 9]
    assert table.given("export players.jsonl").json("verify players.jsonl")["ok"]


def test_a_players_refusal_names_no_secret(plotted):
    with plotted.open() as campaign:
        players = campaign.for_players()
        with pytest.raises(Refusal) as refused:
            players.do(Roll("Mira", vs=5, countdowns=("zz",)))
        assert MARKER not in refused.value.cause + refused.value.hint
        assert MARKER not in repr(players.do(Roll("Mira")))
        for forbidden in (
            players.undo,
            lambda: players.backup("x"),
            lambda: players.do(Note("x", secret=True)),
        ):
            with pytest.raises(Refusal):
                forbidden()


@pytest.mark.parametrize("between", ["note zzyzx --secret", "mark ogre hp"])
def test_a_players_copy_verifies_across_a_reroll_after_a_secret(table, between):
    table.given("foe add Ogre --hp 5", "roll mira 9,4", between, "reroll hope", "export p.jsonl")
    assert table.json("verify p.jsonl")["entries"] == 8


@pytest.mark.parametrize(
    "lines",
    [
        ["reroll fear --note zzyzx"],
        ["strike 7", "undo --note zzyzx"],
        ["correct 7 'note open'", "undo", "uphold 7 --note zzyzx"],
    ],
)
def test_a_note_about_a_secret_entry_is_secret(table, lines):
    table.given("countdown add Moon 6 --kind progress --secret", "dice d4")
    table.given(
        "roll mira 9,4 --vs 10 --for moon",
        "dispute 7 no",
        *lines,
        "export p.jsonl --with-withdrawn",
    )
    assert MARKER in table.when("log --all")
    assert MARKER not in read("p.jsonl")


def test_an_entry_corrected_into_a_secret_is_told_as_one(table):
    table.given("note oops", "correct 5 'note zzyzx --secret'")
    assert "#5 The GM records a secret." in table.when("log --players")


def public(table):
    """Return everything that the players can read."""
    table.when("export players.jsonl --force --with-withdrawn")
    assert table.json("verify players.jsonl")["ok"]
    return read("players.jsonl") + table.when("log --all --players")


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("countdown add Doom 4 --secret", "Countdown Doom starts at 4"),
        ("dice d20 --secret --dice 7", "The GM rolls d20: 7."),
        ("foe add Ogre --hp 9 --difficulty 13", "Ogre has 9 HP, 0 Stress and difficulty 13."),
        ("note 'the bridge is out' --secret", "Note: the bridge is out"),
    ],
)
def test_a_reveal_shows_what_goes_public_and_keeps_the_note_unless_asked(table, line, shown):
    table.when(f"{line} --note zzyzx --id xyzzy")
    for said in (table.when("reveal 5 --dry-run"), table.when("reveal 5")):
        assert (shown in said, MARKER in said, "note stays secret" in said) == (True, False, True)
    assert (shown in public(table), MARKER in public(table)) == (True, False)
    assert table.json("reveal 5 --with-note --dry-run")["published"][0]["note"] == MARKER
    assert f"Note: {MARKER}" in public(table.given("reveal 5 --with-note"))
    assert "xyzzy" not in public(table)
    assert "was revealed" in table.refused("reveal 5 --with-note")


def test_a_reveal_tells_even_the_results_that_an_answer_leaves_unsaid(table):
    table.given("foe add Ogre --hp 9 --difficulty 13", "roll mira --vs ogre")
    assert "Ogre's difficulty is 13" in table.when("reveal 6 --dry-run")


def test_an_entry_of_the_first_release_is_revealed_with_its_note_or_not_at_all():
    table = thawed("daggerheart-whole")
    hidden = table.json("log --all --kind dice --find zzyzx")["entries"][0]["entry"]
    assert 'without its note: "Zzyzx"' in table.refused(f"reveal {hidden}")
    assert "Note: Zzyzx" in table.when(f"reveal {hidden} --with-note")


@pytest.mark.parametrize(
    "lines",
    [
        ["countdown add Doom 4 --secret", "countdown tick doom", "rewind 4 --note zzyzx"],
        ["note plot --secret", "rewind 4", "rewind 5 --note zzyzx"],
        ["note plot --secret", "undo --id zzyzx"],
        ["dice d20 --secret --id zzyzx"],
        ["foe add Ogre --hp 5 --id zzyzx"],
        ["note plot", "correct 5 'note plot --secret' --id zzyzx"],
    ],
)
def test_a_note_or_an_id_that_touches_a_secret_is_secret(table, lines):
    assert MARKER not in public(table.given(*lines))


def test_a_secret_id_still_stops_a_retry_even_in_a_backup(table):
    table.given(*["dice d20 --secret --id zzyzx"] * 2, "backup copy.bak")
    assert Driver("copy.bak").given("dice d20 --secret --id zzyzx")["entry"] == 5


@pytest.mark.parametrize("first", [[], ["correct 5 'note nothing'"]])
def test_a_secret_roll_cannot_be_corrected_into_a_public_one(table, first):
    table.given("dice d20 --secret", *first)
    assert "would show its dice" in table.refused("correct 5 'attack mira'")


def test_a_revealed_roll_can_be_corrected_into_a_public_one(table):
    table.given("dice d20 --secret", "reveal 5", "correct 5 'attack mira'")
    assert "The GM attacks Mira" in public(table)


@pytest.mark.parametrize(
    "slip",
    [
        "note zzyzx",
        "roll mira --note zzyzx",
        "foe add Zzyzx --hp 5 --count 2",
        "countdown add Zzyzx 4 --kind standard",
    ],
)
@pytest.mark.parametrize(
    "mend", ["undo --steps 2", "rewind 4", "strike 5", "correct 5 'note x -s'"]
)
def test_words_that_are_taken_back_leave_every_screen_of_the_players(table, slip, mend):
    table.given(slip, "dispute 5 what", "roll bram 9,4")
    if "roll" in slip and "correct" in mend:
        mend = "correct 5 'dice d12 -s'"
    assert "of #5, but a .jsonl export still holds them" in table.when(mend)
    past = [f"{read} {n}" for n in range(5, 9) for read in ("audit", "status --at", "diff 4")]
    for line in ("log --all", "replay --from 1", "disputes", "stats", *past):
        said = table.when(f"{line} --players") + table.when(f"{line} --players --json")
        assert MARKER not in said.lower(), line
    assert table.when("log --all --players --find zzyzx") == "No entry fits."
    assert "#7 Bram rolls: Hope 9 + Fear 4" in table.when("log --all --players")
    assert MARKER in table.when("audit 5").lower()


def test_a_withdrawn_name_that_is_also_a_tracks_key_damages_nothing(table):
    table.given("countdown add armor 4", "set mira --armor 2", "rewind 4")
    said = table.when("log --all --players")
    assert ("2 Armor slots" in said, "[withdrawn]" in said) == (True, True)


def test_an_undone_roll_at_an_undone_adversary_shows_without_the_name(table):
    table.given("foe add Zzyzx --hp 5 --difficulty 9", "roll mira 9,4 --vs zz", "damage zz 3")
    said = table.given("foe clear", "rewind 4").when("log --all --players")
    assert ("Fear 4 = 13 against [withdrawn]" in said, MARKER in said.lower()) == (True, False)
    assert "Zzyzx takes 3 damage" in table.given("undo").when("log --all --players")


def test_an_undone_blow_at_an_adversary_who_was_really_there_keeps_the_name(table):
    table.given("foe add Ogre --hp 5", "damage ogre 3")
    assert "export" not in table.when("undo")
    assert "Ogre takes 3 damage" in table.given("foe clear").when("log --all --players")


def test_a_players_copy_verifies_a_correction_however_little_is_remembered(table, monkeypatch):
    table.given("note plot --secret", "note a", "strike 6", "note b", "note c", "strike 4")
    monkeypatch.setattr("ledger.engine.log.journal.REMEMBERED", 1)
    assert "#8 Note: b" in public(table)


@pytest.mark.parametrize("revealed", [[6], [5, 6], [6, 7], [5, 7]])
def test_revealing_part_of_a_staged_encounter_leaves_the_players_record_sound(table, revealed):
    table.given(
        "foe add Guard --hp 3 --in Gate",
        "foe add Ogre --hp 8 --in Gate",
        "encounter remove gate guard",
        *(f"reveal {number}" for number in revealed),
        "export players.jsonl",
    )
    for number in range(5, table["entry"] + 1):
        assert table.json(f"audit {number} --players")["verdict"] in ("no dice", "secret")
    assert table.json("verify players.jsonl")["ok"]
    assert table.json("verify --players")["ok"]


@pytest.mark.parametrize("line", ["foe add Ogre --hp 8 --in Gate", "encounter remove gate guard"])
def test_revealing_one_of_an_encounter_publishes_none_of_the_others(table, line):
    table.given("foe add Zzyzx --hp 3 --in Gate", "foe add Guard --hp 3 --in Gate", line)
    table.given("reveal 7", "export players.jsonl")
    assert "Zzyzx" not in read("players.jsonl")


def test_a_reveal_shows_all_that_an_older_staging_holds():
    assert "It joins Toll Troll" in thawed("daggerheart-merged").when("audit 13 --players")
