"""What play is waiting for, and that the page and the bot show the same."""

import pytest
from msgspec.json import decode

from ledger import games
from ledger.bot.pending import offers_in, rows
from ledger.campaign import Campaign
from ledger.core.vocabulary import tag_of
from ledger.kit.forms import draft_of
from ledger.web.controls import Controls
from ledger.web.forms import Tap
from projections.offers import Offers
from projections.pending import pending

# In each game, play that passes through every kind of thing that it can wait for.
EVENINGS = {
    "daggerheart": [
        "add Mira --hp 6 --armor 2 -t 5/10",
        "add Bram --hp 2 -t 5/10",
        "equip mira Bow --trait agility --damage d8",
        "foe add Ogre --hp 9 --difficulty 9 --damage 1d10",
        "attack ogre 11,9 --by mira",
        "drop",
        "damage mira 6",
        "damage bram 20",
        "death bram spare",
        "sync mira hope=5",
        "tag-team mira bram",
        "roll mira 9,4",
        "roll bram 9,4",
        "keep mira",
        "group mira",
        "call-off",
        "rest short",
        "away bram",
    ],
    "fallen-empire": ["add Mira", "add Bram", "item add mira rope", "downtime start", "away bram"],
    "freedom-fantasies": [
        "add Mira --hp 6",
        "add Bram --hp 6",
        "damage mira 2",
        "rest short",
        "rest finish --for nobody",
        "rest long",
        "rest interrupt",
    ],
    "jackrealms": [
        "add Mira --item rope",
        "add Bram",
        "item spend mira rope",
        "injure mira eyes",
        "downtime start",
        "activity bram plan --bet 1 --cards K,9 --dealer K,7",
    ],
    "other": ["add Mira", "add Bram", "rest add Long", "away bram", "rest long"],
}


def played(game, lines):
    campaign = Campaign.create("test.ledger", "Test", game=game)
    for line in lines:
        campaign.run(line)
    return campaign


@pytest.fixture
def without_buttons_for_teamwork(monkeypatch):
    monkeypatch.setattr("ledger.games.daggerheart.roll_offers.rolls_asked_for", lambda *_: ())


def until(line):
    evening = EVENINGS["daggerheart"]
    return played("daggerheart", evening[: evening.index(line) + 1])


def waiting(campaign, character=None):
    history = campaign.history()
    return [
        (item.owner, item.text, [offer.label for offer in item.offers])
        for item in pending(Offers(history, history.table()), character)
    ]


def on_the_page(history, character):
    groups = Controls(history, history.table(), character).due().values()
    taps = [decode(button.tap, type=Tap) for buttons in groups for button in buttons]
    return [(tap.action, tap.values, tap.ask) for tap in taps]


def in_discord(buttons):
    drafts = [
        (tag_of(button.offer.suggest.command), draft_of(button.offer.suggest)) for button in buttons
    ]
    return [(tag, draft.values, draft.ask) for tag, draft in drafts]


def distinct(commands):
    return set(map(repr, commands))


@pytest.mark.parametrize("game", games.GAMES)
def test_the_page_and_the_bot_wait_for_the_same_commands_from_the_same_people(game):
    owners = set()
    with played(game, ()) as campaign:
        for line in EVENINGS[game]:
            campaign.run(line)
            history = campaign.for_players().history()
            channel = rows(offers_in(campaign.for_players()))
            buttons = [action for row in channel for action in row.actions]
            owners.update(button.owner for button in buttons)
            gms_page = on_the_page(campaign.history(), None)
            assert distinct(in_discord(buttons)) == distinct(gms_page), line
            for name in history.table().characters:
                theirs = [button for button in buttons if button.owner == name]
                assert in_discord(theirs) == on_the_page(history, name), (line, name)
            labels = {
                (row.owner, row.heading, each.label) for row in channel for each in row.actions
            }
            assert len(labels) == len(buttons), line
    # A game with no rules of its own waits only for the GM.
    assert owners == ({None} if game == "other" else {None, "Mira", "Bram"})


def test_what_is_owed_and_also_offered_is_listed_once():
    with until("attack ogre 11,9 --by mira") as campaign:
        assert waiting(campaign) == [
            (None, "Mira hit Ogre", ["Drop the hit"]),
            ("Mira", "Mira hit Ogre", ["Roll damage"]),
        ]
        assert waiting(campaign, "Bram") == []


def test_what_is_owed_and_has_no_offer_goes_to_the_character_that_it_names(
    without_buttons_for_teamwork,
):
    with until("roll mira 9,4") as campaign:
        assert waiting(campaign, "Bram") == [("Bram", "Bram must roll", ["Roll"])]


def test_what_is_owed_and_names_nobody_goes_to_the_gm(without_buttons_for_teamwork):
    with until("group mira") as campaign:
        assert (None, "The others make reaction rolls, and then Mira rolls", ["Roll"]) in waiting(
            campaign
        )


def test_a_request_waits_for_the_gm():
    with until("add Bram --hp 2 -t 5/10") as campaign:
        campaign.for_players("Mira").run("request rest short")
        assert waiting(campaign) == [
            (None, 'Mira asks for "rest short" (#4)', ["Approve", "Decline"])
        ]


def test_play_does_not_wait_for_someone_who_is_away_but_they_can_come_back():
    with played("daggerheart", ["add Mira --hp 6", "away mira"]) as campaign:
        assert waiting(campaign) == []
        history = campaign.history()
        listed = Controls(history, history.table(), "Mira").groups("Mira", "list")
        assert [button.label for button in listed["The party"]] == ["Come back"]
