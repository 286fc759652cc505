"""Features with steps, and their offers, played through the terminal with the sample library."""

import pytest

from tests.games.daggerheart.support import marked, reminders
from tests.support.driver import Driver, write


@pytest.fixture
def play(stocked):
    return stocked.given("set mira --spellcast agility", "sync fear=6", "foe add weir keeper")


def with_card(table, who, written):
    homebrew = write("mine.toml", f'[[card]]\nname = "Knack"\nrecall = 0\n{written}')
    return table.given(f"library add {homebrew}", f"card add {who} knack")


def buttons(table, who):
    with table.open() as campaign:
        offers = campaign.game.offers(campaign.for_players().state(), who)
        return [offer.label for offer in offers if offer.place == "due"]


def test_a_spell_pays_rolls_and_leaves_its_damage_in_one_entry(play):
    play.given("card add mira harpoon")
    assert play.json("use mira harpoon ogre,wolf 4,7")["hit"] == ["Ogre"]
    assert (play["Mira.hope.value"], play.json("damage --dice 6")["total"]) == (1, 8)
    play.given("undo --steps 2")
    assert (play["Mira.hope.value"], play["damage_owed"]) == (2, {})


def test_only_the_spell_that_was_cast_is_quoted(play):
    said = reminders(play.given("card add mira tide"), "use mira neap bram")
    assert "Neap: Spend a Hope" in said
    assert "Flood" not in said
    assert "only its cost was paid" in reminders(play, "use mira neap")


def test_an_offer_on_a_hit_is_its_holders_alone_and_is_taken_once(play):
    play.given("card add mira gaff")
    assert "Mira may use Gaff (pay 1 Stress, +1d6" in reminders(play, "attack ogre 9,4 --by mira")
    assert (buttons(play, "Mira"), buttons(play, "Bram")) == (["Roll damage", "Gaff"], [])
    play.given("use mira gaff").refused("use mira gaff")
    assert play.json("damage --dice 2,5")["total"] == 10


def test_a_features_die_stays_with_it_when_an_earlier_bonus_is_struck(play):
    play.given("card add mira gaff")
    venom = play.json("effect add mira Venom --damage 1d6")["entry"]
    play.given("attack ogre 9,4 --by mira", "damage --use gaff --dice 2,1,6", f"strike {venom}")
    assert "11 damage" in play.when(f"audit {venom + 2}")


def test_a_late_offer_decides_the_attack_again_and_none_is_made_on_a_miss(play):
    play.given("card add mira roll with it")
    assert "Roll With It" not in reminders(play, "attack mira 2 --by ogre")
    play.given("attack mira 9 --by ogre", "use mira roll with it")
    assert (play["damage_owed"], play["Mira.stress.marked"]) == ({}, 1)
    play.given("undo", "verify")
    assert play["damage_owed"] == {"Ogre": ["Mira"]}


def test_a_reroll_takes_back_the_fear_of_the_first_roll(play):
    play.given("card add mira second cast", "roll mira agi 2,3 --vs 12", "use mira second 9,4")
    assert (play["fear"], play["Mira.hope.value"]) == (6, 3)
    assert "Second Cast" not in reminders(play, "roll mira agi 2,3 --vs 12")


def test_an_ally_takes_the_damage_until_the_gm_moves_on(play):
    play.given("card add bram fender", "damage mira 8", "use bram fender")
    assert marked(play, "Mira", "Bram") == [0, 2]
    play.given("damage mira 8", "spotlight ogre")
    assert buttons(play, "Bram") == ["Mark an Armor Slot"]


def test_an_adversarys_offer_within_damage_replays_and_stays_secret(play):
    play.given("attack bram 18 --by keeper")
    assert play.json("damage --use 'full turn' --dice 3,4")["total"] == 9
    play.given("note on", "verify", "export players.jsonl", "verify players.jsonl")
    assert "Full Turn" not in play.when("log --players")


def test_armor_afterwards_undoes_what_the_wound_set_off(play):
    play.given("attack bram 18 --by keeper", "damage --dice 1")
    assert play["Bram.hope.value"] == 1
    play.given("armor bram")
    assert (play["Bram.hope.value"], play["Bram.hp.marked"]) == (2, 0)


def test_called_reactions_wait_for_each_player_and_share_one_damage_roll(play):
    play.given("use keeper sluice party --wait")
    assert buttons(play, "Mira") == ["React with Strength"]
    play.given("roll mira strength 9,8 -r")
    assert play["damage_owed"] == {}
    play.given("roll bram strength 2,1 -r", "damage --dice 4,4")
    assert marked(play, "Mira", "Bram") == [1, 2]


def test_a_group_attack_adds_up_the_minions_who_stand(play):
    play.given("foe add mudling --count 4", "damage mudling4 1", "use mudlings dogpile mira 18")
    assert (play.json("damage")["total"], play["fear"]) == (6, 5)


def test_spotlights_after_the_first_cost_fear_and_the_least_seen_is_named(play):
    play.given("roll mira agi 9,4", "spotlight keeper", "spotlight keeper")
    assert play["fear"] == 5
    assert "only 2 times" in play.when("spotlight keeper")
    assert "Least in the spotlight: Bram." in play.when("spotlight")


def test_a_condition_with_a_penalty_moves_and_ends_with_the_scene(play):
    play.given("card add mira tide", "use mira ebb ogre 9,4", "use mira ebb wolf 10,4")
    assert (play["foes.Ogre.difficulty"], play["foes.Wolf.difficulty"]) == (13, 14)
    assert play.given("scene end")["foes.Wolf.difficulty"] == 16


def test_an_environment_has_a_secret_name_and_its_own_difficulty(play):
    play.given("scene start sunken causeway")
    assert play.json("roll mira agi 6,4 --vs scene")["outcome"] == "success-hope"
    play.given("use scene loose stones bram 2,1", "damage --dice 3")
    assert marked(play, "Bram", track="stress") == [1]
    assert "Causeway" not in play.when("status --players") + play.when("log --players")


def test_help_waits_for_the_allys_next_action_roll(play):
    play.given("assist bram mira")
    assert play.json("roll mira agi 5,3 -r")["total"] == 10
    assert play.json("roll mira agi 5,3,4")["total"] == 14


def test_a_beastform_ends_by_the_hp_that_a_wound_marks(play):
    play.given("card add mira borrowed skin", "use mira borrowed silt", "damage mira 7 --armor")
    assert play["Mira.effects"] == ["Silt Skipper"]
    assert play.given("damage mira 7")["Mira.effects"] == []


def test_what_a_forms_feature_left_ends_with_the_form(play):
    curl = 'features.Curl = { text = "", steps = [{ condition = "Curled", to = "self" }] }'
    form = write("form.toml", f'[[beastform]]\nname = "Louse"\ntier = 1\n{curl}')
    play.given(f"library add {form}", "card add mira borrowed skin", "use mira borrowed louse")
    assert play.given("use mira curl")["Mira.effects"] == ["Curled", "Louse"]
    assert play.given("effect end mira louse")["Mira.effects"] == []


def test_a_payment_by_the_hp_marked_has_to_be_there(play):
    steps = 'steps = [{ pay = "hope", amount = "marked" }, { lessen = "all" }]'
    with_card(play, "mira", f'when = "hurt"\n{steps}').given("damage mira 14")
    assert "has 2 Hope, and this takes 3" in play.refused("use mira knack")


def test_double_damage_for_one_roll_is_spent_by_it(play):
    with_card(play, "mira", 'steps = [{ bonus = "double", until = "next-damage" }]')
    play.given("use mira knack")
    for total in (10, 5):
        assert play.given("attack ogre 9,4 --by mira").json("damage --dice 2")["total"] == total


def test_a_roll_that_its_steps_depend_on_needs_a_difficulty(play):
    with_card(play, "mira", 'steps = [{ roll = "agility" }, { gain = "hope" }]')
    assert "has no Difficulty" in play.refused("use mira knack 9,4")


def test_what_is_left_out_is_said_and_counted(play):
    with_card(play, "mira", 'text = "Two things."\nrest = "the second"\nsteps = [{ pay = "hope" }]')
    assert "Not applied, of Knack: the second." in reminders(play, "use mira knack")
    assert play.json("library show knack")["applied"] == {"Knack": "part"}
    assert play.json("library show keeper")["applied"]["Sluice"] == "all"
    assert "Read from the text" in reminders(play, "use keeper sluice mira 9,8")
    assert "Adversaries, tiers 1 and 2:" in play.when("library applied")


def test_a_sheet_shows_the_beastforms_attack_and_features(play):
    sheet = play.given("card add mira borrowed skin", "use mira borrowed silt").when("status mira")
    assert "Silt Skipper (Agility, Melee, 1d4)" in sheet
    assert "Slime: Nothing can keep hold of you." in sheet


def test_a_merge_names_a_feature_whose_cost_it_forgave(play):
    play.given("card add mira borrowed skin", "backup copy.ledger", "mark mira stress 6")
    Driver("copy.ledger").given("use mira borrowed silt")
    _, _, different = play.when("merge copy.ledger --forgive").partition("Different here:")
    assert "Mira uses Borrowed Skin" in different


def test_an_adversarys_experience_costs_a_fear_and_the_players_copy_still_verifies(play):
    play.given("foe add toll troll")
    assert play.json("react troll 10 --vs 12 -x haggling")["outcome"] == "success"
    assert play.json("attack troll 8,4 --by mira -x haggling")["hit"] == []
    assert play["fear"] == 4
    assert "its own Difficulty" in play.refused("attack troll 8,4 --by mira -x haggling --vs 9")
    assert "Haggling" not in play.when("log --players")
    play.given("export players.jsonl", "verify players.jsonl")


@pytest.mark.parametrize(
    ("ending", "too_little", "enough"),
    [
        ("they clear an HP", "clear mira stress", "clear mira hp"),
        ("they next act", "roll mira agi 9,4 -r", "roll mira agi 9,4"),
    ],
)
def test_a_condition_ends_as_its_text_says(play, ending, too_little, enough):
    nip = f"Make an attack against a target. On a success, they are Vulnerable until {ending}."
    foe = f'[[adversary]]\nname = "Crab"\nhp = 2\ndifficulty = 9\nactions.Nip = "{nip}"'
    play.given(f"library add {write('crab.toml', foe)}", "foe add crab", "sync mira hp=2 stress=2")
    assert play.given("use crab nip mira 18", too_little)["Mira.effects"] == ["Vulnerable"]
    assert play.given(enough)["Mira.effects"] == []


def test_a_companion_who_has_left_the_scene_is_not_offered_as_an_attack(play):
    def attacks_with_the_companion():
        with play.open() as campaign:
            offers = campaign.game.offers(campaign.state(), "Mira")
            weapons = [offer.suggest.fields.get("weapon") or "" for offer in offers]
        return [weapon for weapon in weapons if "Fang" in weapon]

    play.given("companion add mira Fang")
    assert attacks_with_the_companion()
    play.given("mark fang stress 12")
    assert not attacks_with_the_companion()
