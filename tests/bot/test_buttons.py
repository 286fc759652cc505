"""Offers are buttons under their owner's name, in the channel and in a private menu."""

import pytest

from ledger import games
from ledger.kit.command_line import given_fields
from tests.bot.conftest import simulated, text_of
from tests.support.driver import Driver, read, write

pytest.importorskip("simcord")

from ledger.bot.pending import MOST_ENTRIES_SINCE

OGRE = "foe add Ogre --hp 8 --thresholds 7/14 --difficulty 9 --damage 1d10"
CARDS = """
[[card]]
name = "Low Blow"
domain = "Reed"
level = 1
recall = 0
text = "Strike low for a d6 more."
when = "hit"
steps = [{ pay = "hope" }, { bonus = "damage", dice = "d6", until = "now" }]

[[card]]
name = "Poultice"
domain = "Reed"
level = 1
recall = 0
text = "Spend a Hope to mend an ally."
steps = [{ pay = "hope" }, { clear = "hp", to = "targets" }]
"""


@pytest.fixture
def armed(party):
    party.given(f"library add {write('cards.toml', CARDS)}", OGRE)
    return party.given(
        "equip mira Bow --trait agility --damage d8",
        "card add mira low blow",
        "card add mira poultice",
    )


async def test_an_offer_comes_before_the_damage_that_it_adds_to_and_shows_its_cost(armed):
    async with simulated() as server:
        await server.seated()
        await server.slash(server.ana, "attack", target="ogre", dice="9,4")
        offer, damage, _ = server.labels()
        assert ("Low Blow" in offer, "1 Hope" in offer, "Roll damage" in damage) == (True,) * 3
        await server.press(server.ana, "Low Blow")
        await server.press(server.ana, "Roll damage")
        assert "Low Blow" in server.last_embed().description
        assert server.labels() == []


async def test_a_button_for_armor_leaves_the_channel_when_play_has_moved_on(party):
    async with simulated() as server:
        await server.seated()
        party.given("damage mira 6", *["note on"] * MOST_ENTRIES_SINCE)
        await server.wait()
        [button] = server.buttons()
        assert text_of(button.message).startswith("Mira: Mira takes 6 damage")
        await server.do(server.gm, "note and on")
        assert server.labels() == []


async def test_a_large_partys_rest_is_one_list_for_each_character(party):
    party.given(*(f"add Extra{letter} --hp 6" for letter in "abcdefghijklm"), "rest short")
    async with simulated() as server:
        await server.seated()
        lists = {button.id for button in server.buttons() if button.value}
        assert len(lists) == 15
        assert all(button.label.startswith("GM") for button in server.buttons() if not button.value)


async def test_a_player_helps_and_heals_from_their_menu_which_follows_the_table(armed):
    armed.given("mark bram hp")
    async with simulated() as server:
        await server.seated()
        assert "Hope ▰▰▱▱▱▱ 2/6" in await server.press(server.ana, "What can", server.pinned())
        menu = server.answer
        assert await server.press(server.ana, "Poultice", menu, vs=["Bram"]) == ""
        assert await server.press(server.ana, "Help", menu, ally=["Bram"]) == ""
        assert (armed["Bram.hp.marked"], armed["Mira.hope.value"]) == (0, 0)
        assert "Hope ▱▱▱▱▱▱ 0/6" in text_of(server.latest(menu))
        await server.press(server.ana, "Agility", menu, vs="5", **{"-flags": ["reaction"]})
        assert server.last_embed().title == "Mira rolls Agility to react"


async def test_a_stale_button_in_a_menu_is_refused_and_goes(party):
    party.given("damage mira 6")
    async with simulated() as server:
        await server.seated()
        menu = await server.menu(server.ana)
        party.given("undo")
        assert "no longer waiting" in await server.press(server.ana, "Mark an Armor", menu)
        assert not [label for label in server.labels(menu) if "Mark an Armor" in label]


async def test_the_gms_menu_has_a_page_for_each_card(party):
    party.given(OGRE)
    async with simulated() as server:
        await server.seated()
        menu = await server.menu(server.gm)
        await server.press(server.gm, "Ogre", menu)
        assert "difficulty 9" in text_of(server.latest(menu))
        await server.press(server.gm, "Mark HP", menu)
        assert "HP ▰▱▱▱▱▱▱▱ 1/8" in text_of(server.latest(menu))
        assert "gm:" not in party.when("export log.jsonl") + read("log.jsonl")
        await server.press(server.gm, "Mark Stress", await server.menu(server.gm, name="bram"))
        assert party["Bram.stress.marked"] == 1
        assert await server.names(server.gm, "play", "name", "o") == ["Ogre"]


@pytest.mark.parametrize("game", games.GAMES)
async def test_discord_takes_every_form_of_a_menu(game):
    table = Driver().given(f"new T --game {game}")
    has_hp = game in ("daggerheart", "freedom-fantasies")
    table.given(*(f"add {name} {'--hp 6' * has_hp}" for name in ("Mira", "Bram")))
    async with simulated() as server:
        await server.seated()
        forms = 0
        for member in (server.ana, server.gm):
            for button in server.buttons(await server.menu(member)):
                # A press that needs no form redraws the menu, so look each button up afresh.
                if button.label in server.labels(button.message) and "menu/" not in button.value:
                    [again, *_] = [
                        b for b in server.buttons(button.message) if b.label == button.label
                    ]
                    forms += bool((await again.press(member)).modal)
        assert forms >= 3
        assert not server.env.errors


def test_a_menu_that_is_too_large_for_buttons_becomes_lists():
    from ledger.bot import widgets
    from ledger.bot.actions import Action, Row
    from ledger.bot.menu import HOME, Menu
    from ledger.core.commands import Undo
    from ledger.kit import Offer, Suggest

    offer = Offer("", "", Suggest(Undo), detail="*" * 300)
    actions = tuple(Action(f"key{n}", None, "😀" * 90, offer) for n in range(4))
    view = widgets.menu(Menu(HOME, 1, ["Mira"], [Row("Heading", actions)] * 30, {}))
    assert view.total_children_count == 39


async def test_a_form_with_the_sheets_values_sends_only_those_that_were_changed(party):
    async with simulated() as server:
        await server.seated()
        opened = await server.tap(server.ana, "Edit the numbers", await server.menu(server.ana))
        boxes = [row["component"] for row in opened.modal["components"]]
        values = {box["custom_id"]: box.get("value") or "" for box in boxes}
        await server.ana.submit_modal(opened, values | {"hp": "7"})
    with party.open() as campaign:
        assert given_fields(campaign.entry().command) == {"who": "Mira", "hp": 7}


async def test_the_gm_is_asked_whether_to_announce_an_adversarys_feature(party):
    party.given("library add --sample", "foe add toll troll", "gain fear 4", "set mira --evasion 9")
    async with simulated() as server:
        await server.seated()
        menu = await server.menu(server.gm, name="troll")
        opened = await server.tap(server.gm, "Sweep", menu)
        assert "announce" in str(opened.modal)
        for announce in (False, True):
            options = {"who": "troll", "feature": "sweep", "target": "mira"}
            assert "Sweep" in await server.slash(server.gm, "gm use", announce=announce, **options)
            assert ("Sweep" in server.channel_text()) == announce
            party.given("undo")
