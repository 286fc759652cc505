"""What Daggerheart describes for the page on which the GM prepares."""

from pathlib import Path

import pytest

from ledger.games.daggerheart.preparing import PREPARATION, staged_offers
from tests.support.driver import Driver


@pytest.fixture
def marsh():
    party = (f"add {name} --class ferryman" for name in ("Mira", "Bram"))
    return Driver().given("new Marsh", "library add --sample", *party)


def state_of(table):
    with table.open() as campaign:
        return campaign.state()


def test_each_staged_encounter_is_an_offer_to_start_it(marsh):
    marsh.given("foe add troll --in Bridge", "foe add mudling --count 4 --in Bridge")
    [offer] = staged_offers(state_of(marsh))
    assert (offer.place, offer.label) == ("staged", "Start Bridge")
    assert offer.detail == "Toll Troll and 4 × Mudling; 6 of 8 Battle Points"
    assert offer.suggest.words() == ["encounter", "start", "Bridge"]


def uses(table, kind, name, encounter="Bridge"):
    """Return the label of each of a listing's buttons, with its command and its detail."""
    with table.open() as campaign:
        listing = campaign.library().get(kind, name)
        return {
            use.label: (use.suggest and " ".join(use.suggest.words()), use.detail)
            for use in PREPARATION.uses(campaign.state(), listing, encounter)
        }


def test_adding_an_adversary_again_raises_its_count_by_a_group(marsh):
    first, price = uses(marsh, "adversary", "Mudling")["Add 2 to Bridge"]
    assert price == "1 point for 2"
    second, _ = uses(marsh.given(first), "adversary", "Mudling")["Add 2 to Bridge"]
    foes = marsh.given(second, "encounter start bridge")["foes"]
    assert list(foes) == ["Mudling1", "Mudling2", "Mudling3", "Mudling4"]


def test_a_plan_counts_the_groups_of_one_name_together(marsh):
    marsh.given("foe add wisp --in Bridge", "foe add wisp --count 2 --in Bridge")
    plan = PREPARATION.planner.plan(state_of(marsh), "Bridge")
    assert [(part.name, part.count) for part in plan.parts] == [("Fen Wisp", 3)]
    assert (plan.budget.spent, plan.budget.limit) == (6, 9)
    assert plan.budget.terms == ["8 for 2 characters", "+1 for no Bruiser, Horde, Leader or Solo"]


@pytest.mark.parametrize(("kind", "name"), [("weapon", "Ferry Sabre"), ("armor", "Oilskin Coat")])
def test_gear_is_offered_to_whoever_lacks_it(marsh, kind, name):
    marsh.given(uses(marsh, kind, name)["Mira"][0], "equip bram boathook")
    offered = uses(marsh, kind, name)
    assert offered["Mira"] == (None, "equipped")
    assert offered["Bram"][1] == ("in place of Boathook" if kind == "weapon" else "")


def test_nothing_above_a_characters_tier_or_level_or_outside_their_domains_is_offered(marsh):
    Path("more.toml").write_text(
        """
        weapon = [{ name = "Pike", tier = 2, trait = "strength", damage = "d8" }]
        card = [
            { name = "Ebb", recall = 0, level = 2, domain = "River" },
            { name = "Dune", recall = 0, level = 1, domain = "Desert" },
        ]
        """,
        encoding="utf-8",
    )
    marsh.given("library add more.toml", "add Odo --hp 6", "set bram --level 2")
    assert list(uses(marsh, "weapon", "Pike")) == ["Bram", "The party's stash"]
    assert list(uses(marsh, "card", "Ebb")) == ["Bram"]
    # Odo's sheet names no class, so nothing rules a domain out.
    assert list(uses(marsh, "card", "Dune")) == ["Odo"]
    marsh.given(uses(marsh, "card", "Ebb")["Bram"][0])
    assert uses(marsh, "card", "Ebb") == {"Bram": (None, "has it")}


def test_loot_can_go_to_anyone_or_to_the_stash(marsh):
    marsh.given(*(line for line, _ in uses(marsh, "consumable", "Eel Broth").values()))
    details = {label: use[1] for label, use in uses(marsh, "consumable", "Eel Broth").items()}
    assert details == {"Mira": "has 1", "Bram": "has 1", "The party's stash": "has 1"}


def test_an_environment_warns_that_it_would_end_the_scene_in_play(marsh):
    def warning():
        with marsh.open() as campaign:
            [listing] = campaign.library().listings("environment")
            [use] = PREPARATION.uses(campaign.state(), listing, "")
        return use.warning

    assert "ends" not in warning()
    marsh.given("scene start sunken")
    assert "The scene that is in play ends" in warning()
