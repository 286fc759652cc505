"""Costs, dice that a sheet holds, and companions."""

import pytest

from tests.games.daggerheart.support import marked, reminders, result, sides

HIT = "attack ogre 9,4 --by mira"


def faces(table, who="Mira"):
    return {name: sorted(held["faces"]) for name, held in table[f"{who}.dice"].items()}


def test_use_pays_a_features_cost_or_refuses(fight):
    fight.given("feature add mira Trick --hope 1 --stress 2", "use mira trick --times 2")
    assert (fight["Mira.hope.value"], fight["Mira.stress.marked"]) == (0, 4)
    assert "0 Hope" in fight.refused("use mira trick")
    assert "Stress" in fight.given("gain mira hope", "mark mira stress").refused("use mira trick")


def test_a_feature_may_have_both_a_cost_and_a_limit(fight):
    fight.given("feature add mira Trick --hope 1 --per rest", "use mira trick")
    assert (fight["Mira.hope.value"], fight["Mira.features.Trick.left"]) == (1, 0)
    assert "rest" in fight.refused("use mira trick")


@pytest.mark.parametrize(("who", "slots"), [("Mira", 6), ("Ogre", 2)])
def test_stress_as_a_cost_has_to_fit(fight, who, slots):
    assert marked(fight.given(f"spend {who} stress {slots}"), who, track="stress") == [slots]
    assert "Stress" in fight.refused(f"spend {who} stress")


def test_an_adversarys_feature_costs_fear_or_its_own_stress(fight):
    fight.given("feature add ogre Roar --fear 2", "feature add ogre Stomp --stress 2")
    fight.given("use ogre roar", "use ogre stomp")
    assert (fight["fear"], marked(fight, "Ogre", track="stress")) == (0, [2])
    assert fight["foes.Ogre.vulnerable"] is True
    assert "0 Fear" in fight.refused("use ogre roar")
    assert "Stress" in fight.refused("use ogre stomp")
    assert "Stomp" in fight.given("feature remove ogre roar").refused("use ogre roar")


def test_an_adversarys_costs_come_from_the_library(stocked):
    stocked.given("foe add queen", "use queen muster", "use queen slither")
    assert (stocked["fear"], marked(stocked, "Reed Queen", track="stress")) == (0, [1])


def test_an_experience_that_the_rolls_hope_pays_back_is_pointed_out(fight):
    assert "Sailor" in reminders(fight, "roll mira 9,3 -x sailor")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("feature add mira Trick", "--per"),
        ("feature add mira Trick --hope 1 --uses 2", "--per"),
        ("feature add mira Trick --fear 1", "--fear"),
        ("feature add ogre Roar --hope 1", "--hope"),
        ("spend ogre hope", "Stress"),
        ("gain mira stress", "mark"),
        ("hold mira Rally d6+1", "2d4"),
        ("hold mira Rally 3", "2d4"),
        ("hold mira Rally 21d6", "20"),
        ("hold mira Rage 2d4 --rising", "--rising"),
        ("roll mira --spend rally", "hold"),
        ("roll mira --spend bram:rally", "hold"),
    ],
)
def test_a_cost_or_a_die_that_cannot_be_is_refused(fight, line, cause):
    assert cause in fight.refused(line)


# Held dice


def test_a_held_die_is_rolled_when_it_is_spent(fight):
    fight.given("hold party Rally d6")
    assert result(fight, "attack ogre 5,4,2 --by mira --spend rally") == (
        13,
        "success-hope",
        ["Ogre"],
    )
    assert (faces(fight), list(faces(fight, "Bram"))) == ({}, ["Rally"])


def test_rolled_dice_keep_their_faces_and_the_highest_goes_first(fight):
    assert faces(fight.given("hold mira Prayer 3d4 1,4,2 --rolled")) == {"Prayer": [1, 2, 4]}
    assert fight.json("roll mira 6,5 --spend prayer")["total"] == 15
    assert "3" in fight.refused("roll mira 6,5 --spend prayer=3")
    assert fight.json("roll bram 6,5 --spend mira:prayer=1")["total"] == 12
    assert faces(fight) == {"Prayer": [2]}


def test_one_die_is_not_spent_twice(fight):
    assert "Rally" in fight.given("hold mira Rally d6").refused("roll mira --spend rally,rally")


def test_a_die_that_two_others_hold_needs_a_name(fight):
    fight.given("hold party Rally d6", "add Tess --hp 6")
    assert "Mira:rally" in fight.refused("roll tess --spend rally")


def test_holding_again_replaces_the_dice_of_that_name(fight):
    fight.given("hold mira Prayer 2d4 1,4 --rolled", "hold mira prayer d4 3 --rolled")
    assert faces(fight) == {"Prayer": [3]}


@pytest.mark.parametrize(
    ("until", "lines", "kept"),
    [
        ("", ["rest long", "rest finish"], True),
        ("", ["session end"], False),
        ("--until rest", ["rest short", "rest finish"], False),
        ("--until rest", ["rest short", "rest interrupt", "session end"], True),
        ("--until long-rest", ["rest short", "rest finish"], True),
        ("--until long-rest", ["rest long", "rest finish"], False),
    ],
)
def test_held_dice_go_in_their_time(fight, until, lines, kept):
    assert bool(faces(fight.given(f"hold mira Rally d6 {until}", *lines))) is kept


def test_a_boost_turns_the_miss_just_made_into_a_hit(fight):
    fight.given("hold bram Prayer 2d4 1,3 --rolled", "attack ogre 4,5 --by mira", "note phew")
    assert result(fight, "boost bram prayer") == (14, "success-fear", ["Ogre"])
    assert (fight["damage_owed"], fight["fear"]) == ({"Mira": ["Ogre"]}, 3)
    assert fight.json("boost bram prayer")["total"] == 15
    assert faces(fight, "Bram") == {}


def test_a_boost_keeps_the_dice_that_the_ledger_rolled(fight):
    first = fight.given("hold mira Rally d6").json("roll mira --adv")
    second = fight.json("boost mira rally")
    assert second["dice"][:3] == first["dice"]
    assert second["total"] == first["total"] + second["dice"][3]["face"]


def test_a_second_die_of_one_name_leaves_the_first_as_it_fell(fight):
    fight.given("hold mira Rally 2d6", "roll mira 6,5,1 --spend rally")
    assert fight.json("boost mira rally 4")["total"] == 16


def test_a_boost_adds_to_a_called_result(fight):
    fight.given("hold mira Rally d6", "attack ogre 11h --by mira")
    assert result(fight, "boost mira rally 2") == (13, "success-hope", ["Ogre"])


@pytest.mark.parametrize(
    "lines", [["damage 4,3 --spend rally"], ["damage --dice 4", "boost mira rally 3"]]
)
def test_a_die_adds_to_its_holders_damage(fight, lines):
    fight.given("hold mira Rally d6", HIT, *lines[:-1])
    assert (fight.json(lines[-1])["total"], marked(fight, "Ogre"), faces(fight)) == (10, [2], {})


def test_a_critical_does_not_add_the_most_of_a_held_die(fight):
    fight.given("hold mira Rally d6", "attack ogre 4,4 --by mira")
    assert fight.json("damage 1,1 --spend rally")["total"] == 8 + 1 + 3 + 1


@pytest.mark.parametrize("holder", ["mira", "bram"])
@pytest.mark.parametrize(
    "lines", [["damage --total 9 --spend prayer"], ["damage --total 9", "boost {} prayer"]]
)
def test_a_die_is_spent_against_damage_to_its_holder_or_an_ally(fight, holder, lines):
    fight.given(f"hold {holder} Prayer d4 3 --rolled", "attack mira 15 --by ogre")
    assert marked(fight.given(*(line.format(holder) for line in lines)), "Mira") == [1]


def test_a_boost_against_damage_can_save_a_life(fight):
    fight.given("hold bram Prayer d4 3 --rolled", "mark mira hp 4", "damage mira 9")
    assert fight.given("boost bram prayer")["Mira.state"] == "active"


def test_a_boost_may_follow_armor(fight):
    fight.given("hold mira Prayer d4 3 --rolled", "damage mira 15", "armor mira")
    assert marked(fight.given("boost mira prayer"), "Mira") == [1]


def test_of_several_who_are_hit_a_die_shields_its_holder(fight):
    fight.given("hold mira Prayer d4 3 --rolled", "damage party 8 --spend prayer")
    assert marked(fight, "Mira", "Bram") == [1, 2]
    fight.given("add Tess --hp 6", "hold tess Prayer d4")
    assert "shield" in fight.refused("damage mira,bram 8 --spend prayer")


@pytest.mark.parametrize("latest", ["gain fear", "attack mira --by ogre", "roll party -r"])
def test_a_boost_is_only_for_one_characters_latest_roll_or_damage(fight, latest):
    assert "#11" in fight.given("hold mira Rally d6", HIT, latest).refused("boost mira rally")


@pytest.mark.parametrize(
    ("words", "path", "value"),
    [
        ("stress 3", "Mira.stress.marked", 1),
        ("hope 3", "Mira.hope.value", 5),
        ("hope 3 --on bram", "Bram.hope.value", 5),
        ("nothing", "Mira.stress.marked", 4),
    ],
)
def test_a_die_is_cashed(fight, words, path, value):
    fight.given("mark mira stress 4", "hold mira Rally d6", f"cash mira rally {words}")
    assert (fight[path], faces(fight)) == (value, {})


def test_a_rising_die_adds_to_each_damage_roll_and_goes_after_its_top_face(fight):
    fight.given("foe add Wall --hp 99 --difficulty 1", "hold mira Rage d4 --rising")
    totals = [
        fight.given("attack wall 2,1 --by mira").json("damage --dice 1")["total"] for _ in range(5)
    ]
    assert (totals, faces(fight)) == ([5, 6, 7, 8, 4], {})


# Companions


@pytest.fixture
def ranger(fight):
    return fight.given("set bram --class ranger --trait agility=3", "companion add bram Ash")


@pytest.mark.parametrize(("amount", "stress"), [(0, 0), (1, 1), (99, 1)])
def test_any_damage_marks_one_stress_on_a_companion(ranger, amount, stress):
    assert marked(ranger.given(f"damage ash {amount}"), "Ash", track="stress") == [stress]


def test_a_companion_is_attacked_against_its_evasion(ranger):
    assert ranger.json("attack ash 6 --by ogre")["hit"] == []
    ranger.given("attack ash,mira 7 --by ogre", "damage")
    assert (marked(ranger, "Ash", track="stress"), marked(ranger, "Mira")) == ([1], [0])


@pytest.mark.parametrize("by", ["--by ash", "--by bram --with ash"])
def test_a_companions_attack_is_its_owners_spellcast_roll_and_proficiency(ranger, by):
    assert result(ranger, f"attack ogre 6,4 {by}") == (13, "success-hope", ["Ogre"])
    assert (ranger["Bram.hope.value"], sides(ranger.json("damage --by ash"))) == (3, [6, 6])


def test_a_companion_gives_no_fear_and_makes_no_moves(ranger):
    assert (ranger["fear"], set(ranger.given("rest long")["rest.moves_left"])) == (
        2,
        {"Mira", "Bram"},
    )
    assert "ash" in ranger.refused("move ash prepare")
    assert ranger.given("rest finish 1")["fear"] == 2 + 1 + 2


def test_a_companion_is_out_at_its_last_stress_until_a_long_rest(ranger):
    ranger.given("mark ash stress 5")
    for line in ("attack ogre --by ash", "attack ash --by ogre", "damage ash 1"):
        assert "Ash" in ranger.refused(line)
    assert marked(ranger.given("rest short", "rest finish"), "Ash", track="stress") == [3]
    assert marked(ranger.given("rest long"), "Ash", track="stress") == [2]


def test_a_companion_clears_stress_with_its_owner(ranger):
    ranger.given("companion add bram ash --stress 5", "mark ash stress 4", "rest short")
    ranger.given("move bram clear-stress 1", "move mira clear-stress 4", "rest finish")
    assert marked(ranger, "Ash", track="stress") == [1]


def test_adding_a_companion_again_changes_only_what_is_given(ranger):
    ranger.given("damage ash 1", "companion add bram ash --evasion 12 --damage d8+1")
    ash = ranger["companions.Ash"]
    assert (ash["evasion"], ash["damage"], ash["stress"]) == (12, "d8+1", {"marked": 1, "max": 3})


def test_a_companion_follows_its_owners_new_name_and_can_leave(ranger):
    assert ranger.given("set bram --name Bran")["companions.Ash.owner"] == "Bran"
    ranger.given("attack ash 15 --by ogre", "companion remove ash")
    assert (ranger["companions"], ranger["damage_owed"]) == ({}, {})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mark ash hp", "Stress"),
        ("companion add mira Ash", "Ash"),
        ("companion add mira Ogre", "Ogre"),
        ("add Ash --hp 6", "Ash"),
        ("foe add Ash --hp 6", "Ash"),
        ("attack ogre --by mira --with ash", "ash"),
    ],
)
def test_what_a_companion_cannot_be_is_refused(ranger, line, cause):
    assert cause in ranger.refused(line)


def test_clearing_its_stress_brings_a_companion_back(ranger):
    ranger.given("mark ash stress 3", "clear ash stress")
    assert ranger.json("attack ogre 9,4 --by ash")["hit"] == ["Ogre"]


def test_a_card_attacks_as_a_spell_and_shows_its_text(stocked):
    stocked.given("set mira --spellcast agility", "card add mira slack")
    assert "still all water" in reminders(stocked, f"{HIT} --with slack --damage d6")
    assert stocked.json("damage --dice 5")["total"] == 5
