"""A program gets each game's party as a typed struct. mypy checks this file too."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import assert_type

import pytest

from ledger.campaign import Campaign, Refusal
from ledger.games.daggerheart.party import Party
from ledger.games.jackrealms.party import Party as JackrealmsParty
from ledger.kit import Slots, parties
from projections.party import party, status
from projections.rests import rests

FROZEN = Path(__file__).parents[2] / "fixtures" / "frozen"


@pytest.fixture
def campaign(tmp_path: Path) -> Iterator[Campaign]:
    with Campaign.create(str(tmp_path / "test.ledger"), "Test") as campaign:
        campaign.run("add Mira --hp 6 --armor 3 --evasion 10")
        yield campaign


def play(campaign: Campaign, *lines: str) -> None:
    for line in lines:
        campaign.run(line)


def test_a_characters_tracks_have_their_types(campaign: Campaign) -> None:
    play(campaign, "mark mira hp 2", "mark mira stress", "scar mira add", "gain fear 2")
    table = assert_type(party(campaign, Party), Party)
    mira = table.characters["Mira"]
    assert assert_type(mira.hp, Slots) == Slots(marked=2, max=6)
    assert assert_type(mira.stress.marked, int) == 1
    assert assert_type(mira.hope, parties.Resource) == parties.Resource(value=2, max=5)
    assert assert_type(table.fear, int) == 3
    assert party(campaign, Party, at=2).characters["Mira"].hp.marked == 0


def test_the_json_and_the_panel_show_the_partys_numbers_with_their_bonuses(
    campaign: Campaign,
) -> None:
    play(campaign, "effect add mira Warded --armor +1 --evasion +2", "mark mira armor")
    mira = party(campaign, Party).characters["Mira"]
    assert (mira.armor, mira.evasion) == (Slots(1, 4), 12)

    now = status(campaign)
    facts = now.facts["characters"]["Mira"]
    assert (facts["armor"], facts["evasion"]) == ({"marked": 1, "max": 4}, 12)
    readings = {reading.label: reading for reading in now.panel.party[0].readings}
    assert (readings["Armor"].value, readings["Armor"].limit) == (1, 4)
    assert readings["Evasion"].value == 12


def test_the_party_counts_rests_and_moves(campaign: Campaign) -> None:
    play(campaign, "rest short", "rest finish", "rest short", "move mira prepare")
    table = party(campaign, Party)
    assert (table.short_rests, table.rests.short_left) == (1, 2)
    assert table.rest is not None
    assert (table.rest.length, table.rest.moves_left) == ("short", {"Mira": 1})


def test_a_players_party_has_none_of_an_adversarys_numbers(campaign: Campaign) -> None:
    play(campaign, "foe add Ogre --hp 8 --difficulty 13")
    for_gm = party(campaign, Party).foes["Ogre"]
    assert (for_gm.hp, for_gm.difficulty) == (Slots(0, 8), 13)
    for_players = party(campaign.for_players(), Party).foes["Ogre"]
    assert (for_players.hp, for_players.difficulty, for_players.numbers) == (None, None, None)


def test_another_games_party_is_refused(campaign: Campaign) -> None:
    with pytest.raises(Refusal, match="this is a Daggerheart campaign") as raised:
        party(campaign, JackrealmsParty)
    assert "ledger.games.daggerheart.party.Party" in raised.value.hint


@pytest.mark.parametrize(
    "game", ["daggerheart", "fallen-empire", "freedom-fantasies", "jackrealms"]
)
def test_the_display_draws_the_rest_that_the_projection_returns(game: str, tmp_path: Path) -> None:
    copy = shutil.copy(FROZEN / f"{game}-whole.ledger", tmp_path)
    with Campaign.open(copy) as campaign:
        history = campaign.history()
        numbers = range(1, history.newest.n + 1)
        drawn = [campaign.game.panel(history.table(number)).rests for number in numbers]
        assert drawn == [rests(campaign, number) for number in numbers]
        assert any(rest.open for rest in drawn)
