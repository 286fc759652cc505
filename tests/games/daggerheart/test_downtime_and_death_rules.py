"""The rules of downtime and of death, one test for each."""

import pytest

from tests.games.daggerheart.support import marked, reminders

SHORT = "rest short", "rest finish 1"
LONG = "rest long", "rest finish 1"
VAULTED = "card add mira Frost --recall 2", "card vault mira frost", "card add mira Gust"
TRACKS = [("tend", "hp"), ("clear-stress", "stress"), ("repair", "armor")]


@pytest.fixture
def worn(fight):
    """Both have 5 marked on every track."""
    tracks = (f"mark party {track} 5" for _, track in TRACKS)
    return fight.given("set party --armor 6", *tracks)


@pytest.fixture
def dying(fight):
    return fight.given("mark mira stress 4", "mark mira hp 6")


@pytest.fixture
def down(dying):
    return dying.given("death mira avoid 12")


# Downtime


@pytest.mark.parametrize("length", ["short", "long"])
def test_each_character_has_two_moves_which_may_be_the_same(table, length):
    table.given(f"rest {length}", "move mira prepare", "move mira prepare")
    assert table["rest.moves_left"] == {"Mira": 0, "Bram": 2}
    assert "move" in table.refused("move mira prepare")
    assert "Bram" in reminders(table, "rest finish")
    assert table["Mira.hope.value"] == 4


def test_a_fourth_rest_in_a_row_has_to_be_long(table):
    assert "rest long" in table.given(*SHORT * 3).refused("rest short")
    assert table.given(*LONG, *SHORT)["short_rests"] == 1


def test_a_broken_short_rest_has_no_benefits(worn):
    worn.given("feature add mira Trick --per rest", "use mira trick", "rest short")
    worn.given("move mira tend 4", "rest interrupt")
    assert (marked(worn, "Mira"), worn["Mira.features.Trick.left"]) == ([5], 0)


def test_a_broken_short_rest_takes_back_its_swaps(table):
    table.given(*VAULTED, "rest short", "card swap mira frost gust", "rest interrupt")
    assert (table["Mira.loadout"], table["Mira.vault"]) == (["Gust"], ["Frost"])


def test_a_broken_long_rest_is_worth_a_short_one_even_after_three(worn):
    worn.given(*SHORT * 3, "rest long", "move mira tend")
    assert "before" in worn.when("rest interrupt")
    assert marked(worn.given("move mira tend 1", "rest finish"), "Mira") == [3]


def test_a_broken_long_rest_keeps_its_swaps(table):
    table.given(*VAULTED, "rest long", "card swap mira frost gust", "rest interrupt", "rest finish")
    assert table["Mira.loadout"] == ["Frost"]


@pytest.mark.parametrize("length", ["short", "long"])
def test_cards_are_swapped_for_free_in_a_rest(table, length):
    table.given(*VAULTED, f"rest {length}", "card swap mira frost gust", "rest finish")
    assert (table["Mira.loadout"], table["Mira.stress.marked"]) == (["Frost"], 0)


@pytest.mark.parametrize(("move", "track"), TRACKS)
def test_a_short_rests_move_clears_a_d4_plus_the_tier(worn, move, track):
    worn.given("rest short", f"move mira {move} 2", f"move bram {move} 2", "rest finish")
    assert marked(worn, "Mira", "Bram", track=track) == [2, 1]


@pytest.mark.parametrize(("move", "track"), TRACKS)
def test_a_long_rests_move_clears_the_whole_track(worn, move, track):
    worn.given("rest long", f"move mira {move}", "rest finish")
    assert marked(worn, "Mira", "Bram", track=track) == [0, 5]


@pytest.mark.parametrize(("move", "track"), TRACKS[::2])
@pytest.mark.parametrize(("length", "face", "left"), [("short", 2, 2), ("long", "", 0)])
def test_wounds_and_armor_can_be_an_allys(worn, move, track, length, face, left):
    worn.given(f"rest {length}", f"move mira {move} {face} --on bram", "rest finish")
    assert marked(worn, "Mira", "Bram", track=track) == [5, left]


def test_stress_is_only_ones_own_to_clear(worn):
    assert "--on" in worn.given("rest long").refused("move mira clear-stress --on bram")


@pytest.mark.parametrize("length", ["short", "long"])
@pytest.mark.parametrize(("company", "hope"), [("", [3, 2]), ("--with bram", [4, 4])])
def test_preparing_gives_one_hope_or_two_each_in_company(table, length, company, hope):
    table.given(f"rest {length}", f"move mira prepare {company}", "rest finish")
    assert [table["Mira.hope.value"], table["Bram.hope.value"]] == hope


def test_a_project_is_for_a_long_rest(table):
    table.given("countdown add Blade 6 --kind progress", "rest short")
    assert "long rest" in table.refused("move mira project blade")


@pytest.mark.parametrize(
    ("roll", "left"),
    [("", 5), ("4,4 -v 10", 3), ("9,4 -v 10", 4), ("4,9 -v 10", 5), ("2,1 -v 10", 6)],
)
def test_a_project_ticks_by_itself_or_by_a_roll(table, roll, left):
    table.given("countdown add Blade 6 --kind progress", "rest long")
    table.given(f"move mira project blade {roll}", "rest finish")
    assert table["countdowns.Blade.value"] == left


def test_a_project_rolls_hope_or_fear_outlasts_an_interruption(table):
    table.given("countdown add Blade 6 --kind progress", "rest long")
    table.given("move mira project blade 9,4 -v 10", "move bram project blade 4,9 -v 10")
    table.given("rest interrupt")
    assert (table["Mira.hope.value"], table["fear"]) == (3, 3)
    assert table.given("rest finish")["countdowns.Blade.value"] == 6


@pytest.mark.parametrize(("length", "fear"), [("short", 3), ("long", 3 + 2)])
def test_the_gm_gains_a_d4_of_fear_and_one_for_each_character_if_it_is_long(table, length, fear):
    assert table.given(f"rest {length}", "rest finish 3")["fear"] == 2 + fear


def test_a_long_rest_may_advance_one_long_term_countdown(table):
    table.given("countdown add War 4 --kind long-term", "countdown add Pox 4 --kind long-term")
    assert "twice" in table.given("rest long").refused("rest finish --tick war --tick pox")
    assert "War" in reminders(table, "rest finish")
    table.given("rest long", "rest finish --tick war")
    assert (table["countdowns.War.value"], table["countdowns.Pox.value"]) == (3, 4)


@pytest.mark.parametrize(("rest", "left"), [(SHORT, ["Oath"]), (LONG, [])])
def test_a_finished_rest_ends_the_effects_that_last_until_one_of_its_kind(table, rest, left):
    table.given("effect add mira Glow -u rest", "effect add mira Oath -u long-rest", rest[0])
    assert table["Mira.effects"] == ["Glow", "Oath"]
    assert table.given(rest[1])["Mira.effects"] == left


@pytest.mark.parametrize(
    ("per", "lines", "left"),
    [
        ("rest", SHORT, 1),
        ("rest", LONG, 1),
        ("long-rest", SHORT, 0),
        ("long-rest", LONG, 1),
        ("long-rest", ("rest long", "rest interrupt", "rest finish"), 0),
    ],
)
def test_a_finished_rest_refreshes_the_features_of_its_kind(table, per, lines, left):
    table.given(f"feature add mira Trick --per {per}", "use mira trick", *lines)
    assert table["Mira.features.Trick.left"] == left


@pytest.mark.parametrize(
    ("lines", "left"), [(LONG, 0), (["session end", "session start"], 1), (["session refresh"], 1)]
)
def test_a_feature_for_a_session_comes_back_at_the_next_or_in_a_break(table, lines, left):
    table.given("feature add mira Trick --per session", "use mira trick", *lines)
    assert table["Mira.features.Trick.left"] == left


# Death


def test_the_last_hit_point_calls_for_a_death_move(dying):
    assert dying["Mira.state"] == "dying"
    assert "death Mira" in dying.refused("roll mira")


def test_a_blaze_of_glory_is_a_critical_that_counts_and_then_death(dying):
    dying.given("countdown add Gate 5 --kind progress", "countdown add Torch 5 --kind standard")
    assert dying.json("death mira blaze holds the gate --for gate")["outcome"] == "critical"
    assert (dying["countdowns.Gate.value"], dying["countdowns.Torch.value"]) == (2, 4)
    assert dying["Mira.state"] == "dead"


def test_a_blaze_of_glory_can_be_an_attack(dying):
    assert "--at" in dying.refused("death mira blaze --with longbow")
    assert dying.given("death mira blaze --at ogre,wolf").json("damage --dice 4")["total"] == 15
    assert marked(dying, "Ogre", "Wolf") == [3, 3]


@pytest.mark.parametrize(
    "line", ["roll mira", "attack ogre --by mira", "attack mira --by ogre", "damage mira 3"]
)
def test_whoever_avoids_death_neither_acts_nor_is_attacked(down, line):
    assert "unconscious" in down.refused(line)


@pytest.mark.parametrize(
    ("lines", "state"), [(["clear mira hp"], "active"), (LONG, "active"), (SHORT, "unconscious")]
)
def test_healing_or_a_long_rest_wakes_the_unconscious(down, lines, state):
    assert down.given(*lines)["Mira.state"] == state


def test_someone_who_is_tended_in_a_rest_makes_their_own_moves(down):
    assert "tend" in down.given("rest short").refused("move mira clear-stress 2")
    down.given("move bram tend 1 --on mira", "move mira clear-stress 2")
    assert (down["Mira.state"], down["rest.moves_left.Mira"]) == ("unconscious", 1)
    mira = down.given("rest finish")["Mira"]
    assert (mira["state"], mira["hp"]["marked"], mira["stress"]["marked"]) == ("active", 3, 1)


@pytest.mark.parametrize("length", ["short", "long"])
def test_someone_who_is_tended_in_a_broken_rest_stays_down(down, length):
    down.given(f"rest {length}", "move bram tend --on mira", "move mira prepare", "rest interrupt")
    assert (down["Mira.state"], down["Mira.hope.value"]) == ("unconscious", 2)
    down.refused("move mira prepare")


@pytest.mark.parametrize(("face", "slots"), [(2, 5), (3, 5), (4, 6)])
def test_a_hope_die_at_or_under_the_level_crosses_out_a_hope_slot(dying, face, slots):
    assert dying.given("set mira --level 3", f"death mira avoid {face}")["Mira.hope.max"] == slots


@pytest.mark.parametrize(
    "lines", [["death mira avoid 'a limp' 1"], ["death mira avoid 1", "scar mira describe a limp"]]
)
def test_what_a_scar_is_is_the_players_to_say(dying, lines):
    assert "a limp" in dying.given(*lines).when("status mira")
    assert dying["Mira.scars"] == 1


def test_risking_it_all_with_hope_clears_that_die_as_the_player_divides_it(dying):
    mira = dying.given("death mira risk 5,2", "death mira split --hp 2")["Mira"]
    assert (mira["state"], mira["hp"]["marked"], mira["stress"]["marked"]) == ("active", 4, 1)


def test_risking_it_all_with_fear_is_death(dying):
    assert dying.given("death mira risk 2,5")["Mira.state"] == "dead"


def test_risking_it_all_with_a_critical_clears_everything(dying):
    mira = dying.given("death mira risk 1,1")["Mira"]
    assert (mira["state"], mira["hp"]["marked"], mira["stress"]["marked"]) == ("active", 0, 0)


@pytest.mark.parametrize("others", [[], ["mark bram hp 7", "death bram blaze"]])
def test_a_new_character_has_the_partys_level_even_if_nobody_is_left(dying, others):
    assert dying.given("death mira blaze", *others, "add Tess --hp 6")["Tess.level"] == 2


def test_a_scar_outlasts_any_rest(table):
    table.given("scar mira add", *LONG, "gain mira hope 9")
    assert table["Mira.hope"] == {"value": 5, "max": 5}


def test_the_gm_may_heal_the_scar_that_is_named(table):
    table.given("scar mira add a burned hand", "scar mira add fear of dark")
    assert "burned hand" in table.refused("scar mira heal nonsense")
    sheet = table.given("scar mira heal burned").when("status mira")
    assert ("burned" in sheet, "dark" in sheet, table["Mira.hope.max"]) == (False, True, 5)


def test_the_last_hope_slot_ends_the_journey(dying):
    assert dying.given(*["scar mira add"] * 5, "death mira avoid 1")["Mira.state"] == "retired"


def test_the_dead_can_be_brought_back(dying):
    assert "dead" in dying.refused("resurrect bram")
    assert dying.given("death mira blaze", "resurrect mira")["Mira.state"] == "active"
