"""What the GM and the players read, where a result has a secret part or several targets."""

import pytest

from tests.games.daggerheart.support import FIGHT
from tests.support.rules import given

SWEEP = "feature add ogre Sweep --fear 1"
WISP = "foe add Wisp --hp 9 -t 4/9 --resists physical --immune magic"


@pytest.fixture
def story():
    return given("daggerheart", *FIGHT)


@pytest.mark.parametrize(
    ("lines", "sentence"),
    [
        (["attack mira 14 --by ogre"], "Ogre attacks Mira: 14 + 3 = 17 against Evasion 11. A hit."),
        (
            ["effect add wolf Rage --attack +2", "attack mira 6 --by wolf --mod 3"],
            "Wolf attacks Mira: 6 + 3 - 1 + 2 Rage = 10 against Evasion 11. A miss.",
        ),
        (
            ["foe add Rat --hp 1", "attack mira 11 --by rat"],
            "Rat attacks Mira: 11 against Evasion 11. A hit.",
        ),
        (
            ["effect add bram Vulnerable", "attack mira,bram --by ogre --dice 2,15"],
            "Ogre attacks Mira and Bram: 2 + 3 = 5 at Mira and 15 + 3 = 18 at Bram against Evasion"
            " 11 and 9. It hits Bram. Bram is Vulnerable.",
        ),
        ([SWEEP, "use ogre sweep"], "Ogre uses Sweep."),
        (["damage ogre 9"], "Ogre takes 9 damage: Major."),
        (["damage ogre 9 --less 1"], "Ogre takes 9 damage: Major, cut to Minor by a feature."),
        (["damage ogre 3 --less 1"], "Ogre takes 3 damage, cut to nothing by a feature."),
        (["damage ogre,wolf 9"], "Ogre and Wolf each take 9 damage: Major."),
        (["damage ogre,wolf 6"], "Ogre takes 6 damage: Minor. Wolf takes 6 damage: Major."),
        ([WISP, "damage wisp 9 --type physical"], "Wisp takes 9 damage, halved to 5: Major."),
        ([WISP, "damage wisp 9 --type magic"], "Wisp is immune to 9 magic damage."),
        (
            [WISP, "damage wisp 4 --type physical --reduce 2"],
            "Wisp takes 4 damage, halved and reduced by 2 to 0.",
        ),
        (
            ["effect add ogre Hidden --secret", "effect add ogre Hidden"],
            "Ogre is Hidden, which is no longer a secret.",
        ),
        (
            ["effect add ogre Hidden", "effect add ogre Hidden --secret"],
            "Ogre is Hidden, which is now a secret.",
        ),
        (
            ["foe add Rat --hp 1 --in Cellar", "encounter start cellar"],
            "Cellar starts, with Rat.",
        ),
    ],
)
def test_the_gm_reads_a_public_result_and_its_secret_part_as_one(story, lines, sentence):
    assert story.given(*lines).told == sentence


@pytest.mark.parametrize(
    ("line", "public", "whole"),
    [
        ("attack mira 14 --by ogre", "14 + its bonus against", "14 + 3 = 17 against"),
        ("use ogre sweep", "Ogre uses a feature.", "Ogre uses Sweep."),
        ("damage ogre 9", "Ogre takes 9 damage.", "Ogre takes 9 damage: Major."),
    ],
)
def test_players_read_only_the_public_sentence_until_it_is_revealed(fight, line, public, whole):
    number = fight.given(SWEEP).json(line)["entry"]
    for read in ("log", f"audit {number}", "replay"):
        for_the_gm = fight.when(read)
        assert whole in for_the_gm
        assert public not in for_the_gm
        for_players = fight.when(f"{read} --players")
        assert public in for_players
        assert whole not in for_players
    assert whole in fight.given(f"reveal {number}").when("log --players")


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("effect add ogre Wary --difficulty +2", "Ogre has the effect Wary (+2 Difficulty)."),
        (
            "effect add foes Wary --evasion +2",
            "Ogre and Wolf have the effect Wary (+2 Difficulty).",
        ),
        ("effect add mira Wary --evasion +2", "Mira has the effect Wary (+2 Evasion)."),
    ],
)
def test_an_adversary_has_difficulty_where_a_character_has_evasion(story, line, sentence):
    assert story.when(line).told == sentence


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("mark party stress 2", "Mira and Bram each mark 2 Stress."),
        ("gain party hope", "Mira and Bram each gain 1 Hope."),
        ("effect add party Hidden", "Mira and Bram are Hidden."),
        ("hold party Rally d6", "Mira and Bram each hold Rally (d6) until the session ends."),
        ("mark foes hp 9", "Ogre marks 8 HP. Wolf marks 4 HP. Ogre and Wolf are defeated."),
        ("damage party 20", "Mira and Bram each take 20 damage: Severe."),
    ],
)
def test_the_same_thing_happening_to_several_is_one_sentence(story, line, sentence):
    assert story.when(line).told == sentence


@pytest.mark.parametrize(("option", "name"), [("--as Orla", "Orla"), ("--count 2", "Mudling1")])
def test_a_new_adversarys_reminder_uses_its_name_in_play(story, option, name):
    story.with_sample_library().when(f"foe add mudling {option}")
    assert f"See {name}'s status for the text of Dogpile." in story.reminders


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("damage", "no hit is waiting for damage."),
        ("drop bram --by ogre", "no hit by Ogre on Bram is waiting for damage."),
        ("attack mira --damage 1d6", "an attack with damage needs an attacker to deal it."),
        ("death mira avoid", "Mira is active, and has no death move to make."),
    ],
)
def test_a_refusal_does_not_speak_of_a_debt(story, line, cause):
    refusal = story.refused(line)
    assert refusal.cause == cause
    assert "owe" not in refusal.hint


@pytest.mark.parametrize(
    ("line", "whole"),
    [
        ("use ogre sweep", "Ogre uses Sweep."),
        ("damage ogre 9", "Ogre takes 9 damage: Major."),
        ("effect add ogre Wary --difficulty +2", "(+2 Difficulty)"),
    ],
)
def test_a_recap_and_a_reveal_tell_the_whole_result_too(fight, line, whole):
    number = fight.given(SWEEP).json(f"{line} --note ouch")["entry"]
    assert whole in fight.when("replay --brief")
    assert whole not in fight.when("replay --brief --players")
    published = fight.json(f"reveal {number}")["published"]
    assert any(whole in sentence for sentence in published[0]["events"])
