import re
from collections import Counter
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.core.entry import Die
from ledger.core.refusals import Refusal
from ledger.dice.counting import chances
from ledger.dice.notation import parse, parse_with_note
from ledger.dice.sources import Dice, Recorded, Typed, parse_faces

d = icepool.d


class Thrown(Dice):
    def __init__(self, chance):
        super().__init__()
        self._chance = chance

    def _next(self, role, sides):
        return Die(role, sides, self._chance.randint(1, sides), "sealed")


def odds(text):
    return chances(lambda dice: parse(text).roll(dice).total, 100_000)


@pytest.mark.parametrize(
    ("text", "faces", "total", "working"),
    [
        ("3 - D4 + 2d6k", "2,5,6", 7, "- 2 + 6 (dropped 5) + 3"),
        ("4d6dl1", "1,4,5,6", 15, "4 + 5 + 6 (dropped 1)"),
        ("4d6d1", "4,1,5,6", 15, "4 + 5 + 6 (dropped 1)"),
        ("3d6 dh1", "1,6,5", 6, "1 + 5 (dropped 6)"),
        ("1d6!", "6,2", 8, "6! + 2"),
        ("2d6!>=5", "5,1,6,2", 14, "5! + 6! + 2 + 1"),
        ("2d6!kh1", "6,5,2", 6, "6! (dropped 5, 2)"),
        ("2d6!dl1", "6,5,2", 11, "6! + 5 (dropped 2)"),
        ("2d6!!kh1", "6,5,2", 8, "6! + 2 (dropped 5)"),
        ("2d6ro1", "1,4,1", 5, "1 + 4 (rerolled 1)"),
        ("2d6rr1", "1,4,1,3", 7, "3 + 4 (rerolled 1, 1)"),
        ("2d6ro<=2", "2,1,6,5", 11, "6 + 5 (rerolled 2, 1)"),
        ("2d6ro1ro2", "2,3,6", 9, "6 + 3 (rerolled 2)"),
        ("2d6mi3", "1,5", 8, "3 + 5 (raised 1)"),
        ("d20min10max15", "19", 15, "15 (lowered 19)"),
        ("4dF+2", "+,0,-,+", 3, "1 + 0 - 1 + 1 + 2"),
        ("4df", "-1,-1,0,1", -1, "- 1 - 1 + 0 + 1"),
        ("(1d8+2)*2", "5", 14, "(5 + 2) × 2"),
        ("1+2d6x10", "3,4", 71, "(3 + 4) × 10 + 1"),
        ("1d10 x 10", "3", 30, "3 × 10"),
        ("d4*d6", "3,5", 15, "3 × 5"),
        ("10-(d4+1)", "3", 6, "- (3 + 1) + 10"),
        ("1d20 + -1", "11", 10, "11 - 1"),
        ("1d8[cold iron]+1d6 fire + 2", "3,4", 9, "3 + 4 + 2"),
        ("5 (1d6 + 2)", "6", 8, "(6 + 2)"),
        ("d10+d%", "0,00", 110, "10 + 100"),
    ],
)
def test_a_roll_is_read_as_it_is_written(text, faces, total, working):
    dice = Typed(parse_faces(faces))
    assert parse(text).roll(dice) == (total, working)
    dice.finish()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("2d6r1", "2d6ro1 to reroll once, or 2d6rr1"),
        ("2d6ro<3", "2d6ro<=3 to include the 3, or 2d6ro<=2"),
        ("d6!>4", "d6!>=4 to include the 4, or d6!>=5"),
        ("d10x10", "d10*10 to multiply, or d10!10"),
        ("d6e6", "d6!6"),
        ("4d6kh3!", "different orders"),
        ("2d6/2", "division"),
        ("5d10>7", "successes"),
        ("d20+5 adv", "2d20kh1"),
        ("d20 d4", "a part of the roll"),
        ("d6 plus 3", "a part of the roll"),
        ("4d6 drop lowest", "a part of the roll"),
        ("d1!", "never end"),
        ("d6rr<=6", "never end"),
        ("d2rr1!", "never end"),
        ("d6ro7", "no such face"),
        ("d6min7", "one of its faces"),
        ("4d6dl4", "keep at least one die"),
        ("0d6+3", "zero dice"),
        ("999d6!", "1,000 dice"),
        ("d100*d100*d100*d100", "at most"),
        ("(" * 40 + "d6" + ")" * 40, "deep"),
        ("(d6", "not a number"),
        ("2(d6)", "not a number"),
    ],
)
def test_what_is_unclear_or_endless_is_refused_with_what_to_write(text, said):
    with pytest.raises(Refusal) as refusal:
        parse_with_note(text)
    assert said in f"{refusal.value.cause} {refusal.value.hint}"


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("2d6ro<=2", 2 @ d(6).reroll([1, 2], depth=1)),
        ("4d6rr1dl1", d(6).reroll([1], depth="inf").highest(4, 3)),
        ("3d6mi2kl2", d(6).clip(2, 6).lowest(3, 2)),
        ("2d4!-1", 2 @ d(4).explode(depth=20) - 1),
        ("2d4!!kh1", d(4).explode(depth=20).highest(2, 1)),
        ("3d4!kh2", d(4).explode_to_pool(3, depth=20).highest(2).sum()),
        ("4d3!!kl3", d(3).explode(depth=20).lowest(4, 3)),
        ("4dF", 4 @ (d(3) - 2)),
        ("(d8+2)*2-d4*d4", (d(8) + 2) * 2 - d(4) * d(4)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_odds_agree_with_icepool(text, die):
    assert odds(text) == {outcome: die.probability(outcome) for outcome in die}


def joined(*parts):
    return st.tuples(*(st.sampled_from(p) if isinstance(p, list) else p for p in parts)).map(
        "".join
    )


TERMS = joined(
    ["2d3", "2d4"],
    ["", "ro1", "ro<=2", "rr1"],
    ["", "!", "!!"],
    ["", "min2", "max2"],
    ["", "kh1", "kl1", "dl1", "dh1"],
)
ROLLS = st.recursive(
    TERMS | st.sampled_from(["2", "dF", "d6"]),
    lambda inner: joined(inner, ["+", " - ", "+-"], inner) | joined(["("], inner, [")", ")*2"]),
    max_leaves=4,
)


@settings(max_examples=40)
@given(TERMS.filter(lambda text: "rr" not in text))
def test_odds_agree_with_rolling_every_face_in_turn(text):
    expected, waiting = Counter(), [()]
    with pytest.MonkeyPatch.context() as patch:
        for module in ("terms", "totals"):
            patch.setattr(f"ledger.dice.{module}.MAX_REPEATS", 1)
        sides = parse(text).terms[0].sides
        while waiting:
            dice = Typed(faces := waiting.pop())
            total = parse(text).roll(dice).total
            if len(dice.rolled) > len(faces):
                waiting += [(*faces, face) for face in range(1, sides + 1)]
            else:
                expected[total] += Fraction(1, sides ** len(faces))
        assert odds(text) == expected


@settings(max_examples=150)
@given(ROLLS, st.randoms(use_true_random=False))
def test_any_roll_keeps_within_its_bounds_adds_up_and_can_be_decided_again(text, chance):
    expression, dice = parse(text), Thrown(chance)
    total, working = result = expression.roll(dice)
    assert expression.bounds[0] <= total <= expression.bounds[1]
    assert expression.roll(Recorded(dice.rolled)) == result
    sum_shown = re.sub(r"\([a-z][^)]*\)|!", "", working).replace("×", "*")
    assert parse(sum_shown or text).constant == total


@settings(max_examples=300)
@given(st.text("dd0126%fF+-*x()[]!<>=khlromia #é", max_size=14), st.randoms(use_true_random=False))
def test_any_text_is_rolled_or_refused(text, chance):
    try:
        written = parse_with_note(text)
    except Refusal:
        return
    low, high = written.expression.bounds
    assert low <= written.expression.roll(Thrown(chance)).total <= high


@pytest.mark.parametrize("text", ["400d6!", "300d6!!kh1"])
def test_odds_that_are_too_much_to_count_are_refused(table, text):
    assert "too large" in table.refused(f"odds {text} --json")


def test_a_die_that_keeps_going_again_is_stopped():
    assert parse("d6!").roll(Typed([6] * 30)).total == 126
    assert parse("d6rr<=4").roll(Typed([1] * 21 + [2])).total == 6


def test_words_after_the_dice_are_the_note(table):
    said = table.when('dice "1d20+6 dex save" -d 11 --note again')
    assert "rolls 1d20+6: 11 + 6 = 17." in said
    assert table.json("log")["entries"][-1]["note"] == "dex save; again"
    assert "ambush" not in table.given("dice d20 ambush --secret").when("log --players")
    assert "not a number" in table.refused("damage mira 5 armor")


@pytest.mark.parametrize("line", ["dice d10 -d 0", "dice 4dF -d +0-+"])
def test_faces_as_real_dice_print_them_can_be_retried(table, line):
    assert table.json(f"{line} --id once")["entry"] == table.json(f"{line} --id once")["entry"]


def test_too_few_faces_are_asked_for_by_reason(table):
    assert "takes 2 dice" in table.refused("dice d6rr1 -d 1")
    assert "the second d6 is because a die exploded" in table.refused("dice d6! -d 6")


def test_new_notation_is_sealed_corrected_and_verified(table):
    table.given("dice 20d2!", "dice 8d4rr1dl2", "dice 4dF", "dice 4d6 -d 1,4,5,6")
    table.given("correct 8 4d6dl1", "correct 8 +2", "correct 7 +1")
    assert "(dropped 1) + 2 = 17" in table.when("log")
    assert "No fault found" in table.when("verify")
    assert table.json("odds 2d6rr1")["totals"]["4"] == "1/25"


@pytest.mark.parametrize(
    ("amount", "taken"), [("3d8+2 phy", "Major"), ("3d8+2 mag", "Minor"), ("3d8[mag]+2", "Minor")]
)
def test_damage_takes_its_type_as_a_stat_block_prints_it(table, amount, taken):
    table.given("foe add Wisp --hp 5 -t 7/14 --resists magic", f"damage wisp '{amount}' -d 1,2,3")
    assert taken in table.when("log --last 1")


def test_armor_may_be_marked_against_what_an_explosion_could_add(table):
    assert table.given("damage bram d6! -a -a -d 6,6,6,1")["Bram.hp.marked"] == 1


@pytest.mark.parametrize("line", ["hold mira Rally d6!", "equip mira Axe --damage d8! --trait agi"])
def test_dice_that_a_sheet_keeps_are_plain(table, line):
    assert " is not " in table.refused(line)
