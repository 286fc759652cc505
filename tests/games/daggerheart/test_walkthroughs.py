"""Making a character and levelling up, step by step."""

from random import Random

import pytest

from ledger.web.walkthroughs import links_for
from tests.support.driver import Driver, write
from tests.support.walks import FERN, finish, random_answers, seat_of, walked

# With these, the made-up sample has enough for ten levels, a second class and a companion.
MORE = """
[[class]]
name = "Fowler"
hp = 6
evasion = 11
domains = ["Reed", "Beacon"]
subclasses = ["Handler"]
features.Laden = "You can ignore burden."

[[subclass]]
name = "Handler"
foundation.Hound = { text = "You have a hound.", steps = [{ bonus = "companion" }] }
specialization.Lore = { text = "One more card.", steps = [{ bonus = "cards" }] }
mastery.Drill = { text = "One more option.", steps = [{ bonus = "training" }] }

[[card]]
name = "Second Wind"
domain = "River"
level = 3
recall = 0
text = "Pick one gift."
picks = 1
place = "vault"
ways = [
    { name = "hp", when = "always", steps = [{ bonus = "hp" }] },
    { name = "stress", when = "always", steps = [{ bonus = "stress" }] },
]
""" + "".join(
    f'[[card]]\nname = "{domain} {word}"\ndomain = "{domain}"\nlevel = {level}\nrecall = 1\n'
    'text = "Made up."\n'
    for domain in ("River", "Lantern", "Reed", "Beacon")
    for level, word in enumerate(("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"), 1)
)


@pytest.fixture
def table():
    return Driver().given("new T", f"library add --sample {write('more.toml', MORE)}")


def make(table, answers=FERN):
    with table.open() as campaign:
        finish(campaign, seat_of(campaign, "gm"), "make", answers)
    return table


def go_through(table, key, who, answers):
    with table.open() as campaign:
        finish(campaign, seat_of(campaign, who), key, answers, who)


def walk_of(table, key, who, answers):
    with table.open() as campaign:
        return walked(campaign, key, who, answers)


def next_step(table, key, who, answers):
    walk, summary = walk_of(table, key, who, answers)
    assert summary is None
    return walk.asked[-1].step


def values(step):
    return [choice.value for choice in step.choices]


def up_to(key, **changed):
    """Return Fern's answers before a step, with some changed."""
    answers = dict(list(FERN.items())[: list(FERN).index(key)])
    return answers | {f"{topic.replace('_', '-')}.1": [value] for topic, value in changed.items()}


def labels(table, who):
    with table.open() as campaign:
        links = links_for(campaign.game, campaign.state(), who)
    return [(link.label, link.is_due) for link in links]


def test_the_summary_previews_the_sheet_that_one_undo_takes_back(table):
    _, summary = walk_of(table, "make", None, FERN)
    assert summary.caption == "Level 1 Ferryman (Pilot) · Otterkin · Stiltborn"
    assert {row.label: row.value for row in summary.figures}["Evasion"] == "12"
    assert table["characters"] == {}
    assert make(table)["Fern.evasion"] == 12
    assert labels(table, "Fern") == [("Level up", False)]
    assert table.given("undo")["characters"] == {}


def test_a_mixed_ancestry_and_traits_by_taps(table):
    mixed = {"ancestry.1": ["/"], "first-feature.1": ["Mossback"]}
    assert values(next_step(table, "make", None, FERN | mixed)) == ["Otterkin"]
    own = {
        "second-feature.1": ["Otterkin"],
        "traits.1": ["own"],
        "traits-at-+2.1": ["knowledge"],
        "traits-at-+1.1": ["agility", "presence"],
    }
    assert values(next_step(table, "make", None, FERN | mixed | own)) == [
        "strength", "finesse", "instinct",
    ]  # fmt: skip
    make(table, FERN | mixed | own | {"traits-at-−1.1": ["finesse"]})
    assert list(table["Fern.traits"].values()) == [1, 0, -1, 0, 1, 2]
    assert "Mossback/Otterkin" in table.when("status fern")


def test_weapons_are_suggested_first_and_only_if_they_can_be_wielded(table):
    step = next_step(table, "make", None, up_to("primary-weapon.1"))
    assert values(step) == ["Ferry Sabre", "Heron Bow", "Boathook", "Lantern Rod"]
    assert step.choices[0].suggested
    no_magic = up_to("primary-weapon.1", subclass="Poleman")
    assert "Lantern Rod" not in values(next_step(table, "make", None, no_magic))


def test_a_secondary_weapon_needs_a_free_hand(table):
    assert next_step(table, "make", None, up_to("armor.1")).topic == "Armor"
    one_handed = up_to("armor.1", primary_weapon="Ferry Sabre")
    assert values(next_step(table, "make", None, one_handed)) == ["-", "Oyster Knife", "Barrel Lid"]
    laden = up_to("armor.1", subclass="Handler", traits="own") | {
        "class.1": ["Fowler"],
        "traits-at-+2.1": ["finesse"],
        "traits-at-+1.1": ["agility", "presence"],
        "traits-at-−1.1": ["strength"],
    }
    assert next_step(table, "make", None, laden).topic == "Secondary weapon"


@pytest.mark.parametrize(
    ("key", "answer", "cause"),
    [
        ("name.1", ["mira"], "the name Mira is taken already."),
        ("name.1", [" "], "Name is blank."),
        ("experiences.1", ["Cook", "cook"], "the name Cook is taken already."),
        ("cards.1", ["Sea Legs"], "you chose 1."),
    ],
)
def test_a_bad_answer_is_refused_on_its_own_step(table, key, answer, cause):
    walk, _ = walk_of(table.given("add Mira --hp 6"), "make", None, FERN | {key: answer})
    assert (walk.asked[-1].key, walk.refusal.cause) == (key, cause)


def test_an_answer_that_is_not_on_offer_is_asked_again(table):
    step = next_step(table, "make", None, FERN | {"cards.1": ["Sea Legs", "False Dawn"]})
    assert step.topic == "Cards"
    assert "False Dawn" not in values(step)


def test_it_says_what_the_library_lacks():
    only_a_class = write("class.toml", MORE.partition("[[subclass]]")[0])
    table = Driver().given("new T", f"library add {only_a_class}")
    with table.open() as campaign:
        answers = random_answers(campaign, "make", None, Random(1))
    lacks = " ".join(walk_of(table, "make", None, answers)[0].notes)
    for what in ("Fowler subclass", "ancestries", "communities", "tier 1 armor", "more Reed or"):
        assert f"library has no {what}" in lacks
    assert len(make(table, answers)["characters"]) == 1


def test_a_level_up_shows_each_rise_and_then_the_result(table):
    answers = {"experiences.1": ["scout"]}
    step = next_step(make(table), "level-up", "Fern", answers)
    assert values(step) == ["traits", "hp", "stress", "experiences", "card", "evasion"]
    assert step.choices[-1].figures == "Evasion 12 → 13 · 1 left in tier 2"
    answers |= {"advancement.1": ["evasion"]}
    assert "evasion" not in values(next_step(table, "level-up", "Fern", answers))
    answers |= {
        "advancement.2": ["traits"],
        "raised-traits.1": ["finesse", "knowledge"],
        "cards.1": ["False Dawn"],
    }
    _, summary = walk_of(table, "level-up", "Fern", answers)
    assert ("Knowledge", "−1", "0") in [(row.label, row.was, row.value) for row in summary.figures]
    go_through(table, "level-up", "Fern", answers)
    assert (table["Fern.level"], table["Fern.traits.finesse"], table["Fern.evasion"]) == (2, 3, 13)
    assert table["Fern.experiences"] == {"Sailor": 2, "Cook": 2, "Scout": 2}
    # With its -1 raised to 0, the sheet must not seem to lack its traits.
    assert labels(table, "Fern") == [("Level up", False)]


@pytest.mark.parametrize("vaulted", ["Sea Legs", "False Dawn"])
def test_a_full_loadout_asks_which_card_goes_to_the_vault(table, vaulted):
    make(table).given("level-up fern", "advance fern hp", "set fern -x Scout=2")
    table.given(*(f"card add fern {card}" for card in ("Gaff", "Fender", "Shanty")))
    answers = {"advancement.1": ["card"], "extra-card.1": ["False Dawn"], "vault.1": [vaulted]}
    go_through(table, "finish", "Fern", answers)
    with table.open() as campaign:
        assert campaign.state().characters["Fern"].vault == [vaulted]


def test_whoever_joins_at_a_higher_level_takes_the_rest_afterwards(table):
    make(table.given("add Old --hp 6 --level 3"), FERN | {"experiences.1": ["A", "B", "C"]})
    assert labels(table, "Fern") == [("Finish the sheet", True), ("Level up", False)]
    step = next_step(table, "finish", "Fern", {"advancement.1": []})
    assert {choice.group for choice in step.choices} == {"Level 1", "Level 2"}


def test_a_sheet_with_only_a_class_can_be_finished(table):
    table.given("add Fern --class ferryman", "level-up fern", "advance fern traits agility,finesse")
    later = {"advancement.1": [], "cards.1": [], "experiences.1": ["A", "B", "C"]}
    go_through(
        table, "finish", "Fern", FERN | later | {"community.1": ["Bargeborn"], "knack.1": ["B"]}
    )
    assert table["Fern.experiences"] == {"A": 2, "B": 3, "C": 2}
    assert (table["Fern.traits.finesse"], table["Fern.evasion"]) == (3, 12)


def test_a_typed_sheet_is_asked_only_for_what_the_level_gives(table):
    table.given("add Mira --hp 6", "card add mira Gaff")
    answers = {
        "experiences.1": ["Scout"],
        "advancement.1": ["hp"],
        "advancement.2": ["hp"],
        "cards.1": ["False Dawn"],
    }
    go_through(table, "level-up", "Mira", answers)
    assert (table["Mira.hp.max"], table["Mira.experiences"]) == (8, {"Scout": 2})


def test_the_retired_have_nothing_to_choose(table):
    assert labels(make(table).given("retire fern"), "Fern") == []


@pytest.mark.parametrize("seed", range(6))
def test_random_legal_answers_always_reach_level_ten_with_nothing_left(table, seed):
    random = Random(seed)
    with table.given(f"add Old --hp 6 --level {random.choice([1, 1, 6])}").open() as campaign:
        answers = random_answers(campaign, "make", None, random, later=0.1)
        finish(campaign, seat_of(campaign, campaign.invite()), "make", answers)
        [who] = campaign.state().characters.keys() - {"Old"}
        own_seat = seat_of(campaign, who)
        while campaign.state().characters[who].sheet.level < 10:
            answers = random_answers(campaign, "level-up", who, random, later=0.1)
            finish(campaign, own_seat, "level-up", answers, who)
        if links_for(campaign.game, campaign.state(), who):
            answers = random_answers(campaign, "finish", who, random)
            finish(campaign, own_seat, "finish", answers, who)
        campaign.verify()
    assert "Nothing is left to choose" in table.when(["advance", who])
