"""The story as played and the story as it now stands both hold through random play."""

import random

import pytest

from ledger import games
from projections.changes import changes
from projections.log_graph import graph
from tests.support import improvise
from tests.support.driver import Driver


@pytest.mark.parametrize("game", games.GAMES)
def test_both_tellings_match_the_stored_states_through_random_play(game):
    chance = random.Random(game)
    table = Driver().given(f"new T --game {game}")
    improviser = improvise.Improviser(games.load(game), chance)
    for at in range(4, 120):
        earlier = chance.randint(max(4, at - 12), at)
        turn = chance.choice(["undo", "undo", "redo", f"strike {earlier}", f"rewind {earlier}"])
        if chance.random() < 0.25:
            table.run(turn)
        else:
            with table.open() as campaign:
                improviser.play_in(campaign)
    with table.open() as campaign:
        for view in (campaign, campaign.for_players()):
            history = view.history()
            for scene in history.steps_as_played(2):
                number = scene.entry.n
                assert scene.after == history.table(number)
                if changes(view.game, scene.after, history.corrected_table(number)):
                    assert history.may_have_changed(number)
                    assert history.changed_by(number, number)
            for scene in history.replayed_steps():
                assert scene.after == history.corrected_table(scene.entry.n)
        path = [node.told.entry for node in graph(campaign) if node.lane == 0]
        assert path[::-1] == [entry.n for entry in campaign.history().entries_on_path()]
    assert improvise.SECRET not in table.when("replay --from 1 --as-played --players --step")
