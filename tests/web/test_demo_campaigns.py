"""The page can draw every game's demo campaign, and has a working form to correct each command."""

from uuid import uuid4

import pytest
from msgspec.json import decode

from ledger import games
from ledger.core.commands import Bookkeeping
from ledger.web import buttons, dialogs, history_pages, live_table, submit
from ledger.web.forms import Tap
from ledger.web.links import Seat
from tests.support.driver import Driver

GM = Seat("gm", "GM")


@pytest.mark.parametrize("game", games.GAMES)
def test_a_correction_that_is_left_as_it_opens_changes_nothing(game):
    with Driver().given(f"demo --game {game}").open() as campaign:
        history = campaign.history()
        tried = set()
        for number in range(2, history.newest.n + 1):
            step = history.status_of(number).step
            command = step and step.full_command
            if not (command and command.usage) or isinstance(command, Bookkeeping):
                continue
            if type(command) in tried:
                continue
            tried.add(type(command))
            tap = decode(buttons.correcting(number, command).tap, type=Tap)
            assert f"Correct #{number}" in dialogs.form(campaign, GM, tap)
            request = submit.Request(
                uuid4().hex, tap.action, tap.filled, corrects=number, mode="preview"
            )
            shown = submit.act(campaign, GM, request)["html"]
            assert "<del>" not in shown, shown
            assert "already" in shown or "would end up as they are now" in shown, shown
        assert len(tried) > 5


@pytest.mark.parametrize("game", games.GAMES)
def test_every_seat_can_be_drawn_all_through_a_campaign(game):
    with Driver().given(f"demo --game {game}").open() as campaign:
        for number in range(campaign.entry().n - 1, 1, -9):
            assert f"#{number}" in history_pages.audit(campaign, GM, number)
            campaign.rewind(campaign.history().latest_on_path(number))
            rendered = live_table.render_for_every_seat(campaign)
            for seat in rendered.seats.values():
                view = live_table.view_for(campaign, seat)
                assert rendered.updates[seat.key]["entry"] == campaign.entry().n
                if seat.is_player:
                    assert seat.name in dialogs.sheet(campaign, GM, seat.key)
                    assert "Cut the dice" in dialogs.commands(view, seat)
