"""A recap tells what really changed, in its right place, and under the right name."""

import html
import re

import pytest

from tests.support.driver import Driver, read

OGRE = "foe add Ogre --hp 9 --thresholds 8/16 --difficulty 10 --attack +0 --damage 1d4"


def recap(table):
    return table.when("replay --brief")


def top_level(table):
    scenes = table.json("replay --brief")["recaps"][-1]["scenes"]
    return [scene.get("text", scene["scene"]) for scene in scenes]


def test_the_demo_is_told_truly_in_the_terminal_in_markdown_and_in_html():
    table = Driver().given("demo", "export all.html --brief")
    markdown = ""
    for session in (1, 2, 3):
        table.given(f"export {session}.md --session {session}")
        markdown += read(f"{session}.md")
    page = read("all.html")
    for telling in (
        table.when("replay --brief --from 1"),
        markdown.replace("*", ""),
        html.unescape(re.sub("<.*?>", "", page)),
    ):
        plain = telling.replace('"', "")
        assert "Mira clears 3 HP. Bram clears 1 Armor" in plain
        assert "Odo clears 2 Stress" in plain
        assert "Tess: talks the last one into running" in plain
        # Only the GM's own telling has the severity.
        assert re.search(r"Miller takes 12 damage(: \w+)?\. Odo's last spell", plain)
        assert re.search(
            r"Deaths\W+(#91 )?In the fight with Miller: Odo goes out in a Blaze", plain
        )
        assert re.search(r"Levels\W+(#101 )?Mira reaches level 2", plain)
        assert re.search(r"Loot\W+(#100 )?Tess gains gold", plain)
        assert not re.search("Fear for the GM|that die was|Hope Die", plain)
    for name in ("Mira", "Bram", "Tess"):
        assert f"\n- {name} reaches level 2" in markdown
        assert f"<li>{name} reaches level 2" in page
    assert "\n  - Bram wakes." in markdown


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (
            ["mark mira hp 3", "rest short", "move mira tend 1", "move bram tend 4 --on mira"],
            "Mira clears 2 HP. Bram clears 1 of Mira's HP.",
        ),
        (
            ["rest short", "move mira repair 4", "move bram tend 4 --on mira"],
            "Mira has no Armor to clear. Bram finds none of Mira's HP to clear.",
        ),
        (["mark mira stress 4", "rest long", "move mira clear-stress"], "Mira clears 4 Stress."),
        (
            ["gain mira hope 3", "gain bram hope 4", "rest short", "move mira prepare --with bram"],
            "Mira prepares for 1 Hope. Bram prepares.",
        ),
        (
            [
                "countdown add Raft 1 --kind progress",
                "rest long",
                "move mira project raft",
                "move bram project raft",
            ],
            "Mira ticks Raft by 1. Bram works on Raft for no tick.",
        ),
    ],
)
def test_a_rest_gives_no_more_than_there_was_room_for(table, lines, told):
    table.given(*lines, "rest finish 3")
    assert told in recap(table)
    assert told in table.when("session end")


def test_the_moves_of_a_rest_that_is_not_over_are_only_chosen(table):
    table.given("rest short", "move mira tend 3")
    assert "The short rest is not over yet. Chosen so far: Mira clears 4 HP." in recap(table)


def test_armor_counts_for_each_of_several_who_were_hit(table):
    table.given(OGRE, "damage mira,bram 16", "armor mira", "armor bram")
    assert "It cost Mira 2 HP and Bram 2 HP." in recap(table)


@pytest.mark.parametrize(
    "lines",
    [
        ["damage mira 20", "damage mira 20", "LEVELS", "death mira avoid 12", "clear mira hp"],
        ["damage mira 20", "damage mira 20", "death mira avoid 12", "clear mira hp", "LEVELS"],
        ["damage mira 1", "LEVELS", "damage mira 1"],
        [OGRE, "damage ogre 1", "LEVELS", "foe clear"],
    ],
)
def test_a_level_is_never_told_as_a_part_of_a_fight(table, lines):
    at = lines.index("LEVELS")
    if "death mira avoid 12" in lines[at:]:
        levels = ["level-up bram"]
    else:
        levels = ["level-up bram", "level-up mira"]
    table.given(*lines[:at], *levels, *lines[at + 1 :])
    fight, *others = top_level(table)
    assert (fight, ["reaches level" in text for text in others]) == ("fight", [True] * len(levels))


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("attack ogre 9,4 --by mira", '#8 Mira: "at last"'),
        ("attack mira 3 --by ogre", '#8 Ogre: "at last"'),
        ("damage ogre 3", '#8 Ogre takes 3 damage: Minor. "at last"'),
        ("clear bram hp", '#8 Bram clears 1 HP. "at last"'),
        ("roll bram 9,4", '#8 Bram: "at last" #8 Flood reaches 0 and fires!'),
        ("countdown tick flood", '#8 Flood reaches 0 and fires! "at last"'),
        ("mark bram hp 6", '#8 Bram is dying. "at last"'),
        ("gain fear", '#8 "at last"'),
    ],
)
def test_a_remark_goes_with_whoever_acted_or_with_what_happened(table, line, told):
    table.given(OGRE, "mark bram hp", "countdown add Flood 1 --kind standard")
    assert told in recap(table.given(f'{line} --note "at last"'))


def test_a_best_roll_that_took_rerolls_says_so(table):
    table.given("add Oda --hp 6", "roll oda agility 2,1 --vs 12", "roll oda agility 8,3 --vs 12")
    table.given("reroll fear 4", "reroll fear 8")
    assert "It took 2 rerolls." in " ".join(recap(table).split())


@pytest.mark.parametrize(
    ("game", "lines", "told", "dropped"),
    [
        (
            "daggerheart",
            [
                "add Ash --hp 5",
                "add Bo --hp 5",
                "give ash gold 2",
                "give bo gold 1 --from ash",
                "retire bo",
            ],
            ["Farewells #7 Bo retires.", "Loot #5 Ash gets 2 handfuls of gold."],
            "hands",
        ),
        (
            "jackrealms",
            [
                "add Ash",
                "add Bo",
                "item add ash rope",
                "item spend ash rope",
                "injure bo cranium 3",
            ],
            ["#7 Bo dies.", "Deaths #7 Bo is injured"],
            "rope is",
        ),
        (
            "fallen-empire",
            ["add Ash", "harm ash lesser bruised", "gain ash coins 2 --note 'from the chest'"],
            ['Loot #5 Ash gains 2 coins. "from the chest"', "lesser harm: bruised."],
            "takes a die",
        ),
        (
            "freedom-fantasies",
            ["add Ash --hp 5", "gain supplies 3", "spend supplies 1", "mark ash stress 21"],
            ["Deaths #6 Ash's story ends", "Loot #4 The party gains 3 Supplies. Where"],
            "spends",
        ),
    ],
)
def test_every_game_has_its_landmarks_under_headings(game, lines, told, dropped):
    table = Driver().given(f"new T --game {game}", "session start", *lines)
    said = recap(table)
    assert [text for text in told if text not in said] == []
    assert dropped not in said
    assert told[0] in table.when("session end")


@pytest.mark.parametrize(
    ("again", "is_told"), [("1d6 --dice 3", False), ("1d6 --dice 2", True), ("5", True)]
)
def test_the_note_on_a_retyped_die_is_not_story(table, again, is_told):
    table.given("damage mira 1d6 --dice 2", "undo", f"damage mira {again} --note oops")
    assert ("oops" in recap(table)) == is_told
