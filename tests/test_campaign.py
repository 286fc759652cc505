"""The Python front door."""

import pytest

from ledger.campaign import Campaign, Refusal
from ledger.games.daggerheart.commands import Add, Gain, Mark, Roll
from ledger.games.jackrealms.commands import Hit
from ledger.mechanics.notes import Note
from projections.answer import answer


@pytest.fixture
def campaign():
    with Campaign.create("bot.ledger", "Bots", settings={"massive-damage": "true"}) as made:
        made.do(Add("Mira", hp=6))
        yield made


def test_a_command_returns_its_entry_and_the_states_around_it(campaign):
    done = campaign.do(Roll("mi", "agi"), dice=[9, 4], note="leaps", by="Bot")
    assert (done.entry, done.entry.command, done.entry.by) == (
        campaign.entry(3),
        Roll("Mira", "agility"),
        "Bot",
    )
    assert (done.before.characters["Mira"].hope, done.after) == (2, campaign.state())


@pytest.mark.parametrize(
    "command",
    [
        Mark("Mira", "hp", -1),
        Mark("Mira", "hp", "2"),
        Mark("Mira", "hp", 1.5),
        Hit("Mira"),
        Note("\ud800"),
        Note("x" * 10_001),
        "mark",
    ],
)
def test_the_rules_and_limits_hold_for_programs_too(campaign, command):
    with pytest.raises(Refusal):
        campaign.do(command)
    assert campaign.entry().n == 2


def test_a_retry_with_the_same_id_is_applied_once(campaign):
    first, _, again = (
        campaign.do(command, id=id)
        for command, id in ((Roll("mira"), "a"), (Roll("mira"), "b"), (Roll("MIRA"), "a"))
    )
    assert (again.entry, again.repeated, again.after, campaign.entry().n) == (
        first.entry,
        True,
        first.after,
        4,
    )
    with pytest.raises(Refusal, match="another command"):
        campaign.do(Gain(None, "fear"), id="a")


def test_work_done_atomically_is_kept_whole_or_not_at_all(campaign):
    def work():
        campaign.do(Gain(None, "fear", 3))
        assert campaign.state().fear == 4
        campaign.do(Mark("Nobody", "hp"))

    with pytest.raises(Refusal):
        campaign.atomically(work)
    assert (campaign.entry().n, campaign.state().fear) == (2, 1)


def test_a_command_is_decided_again_when_another_writer_gets_there_first(campaign):
    tries = []

    def work():
        tries.append(campaign.do(Gain(None, "fear", 8)).entry.events[0].lost)
        if len(tries) == 1:
            with Campaign.open("bot.ledger") as other:
                other.do(Gain(None, "fear", 8))

    campaign.atomically(work)
    assert (tries, campaign.state().fear, campaign.verify().entries) == ([0, 5], 12, 4)


def test_the_environment_does_not_change_where_or_how_it_stores(campaign, monkeypatch, tmp_path):
    for name in ("PERSISTENCE_MODULE", "SQLITE_DBNAME", "COMPRESSOR_TOPIC", "CIPHER_KEY"):
        monkeypatch.setenv(name, "nonsense")
    with Campaign.open("bot.ledger") as again:
        assert again.do(Note("hello")).entry.n == 3
    assert [path.name for path in tmp_path.iterdir()] == ["bot.ledger"]


def test_the_log_leaves_without_secrets_unless_the_gm_asks(table):
    with table.given("note zzyzx --secret").open() as campaign:
        assert b"zzyzx" not in b"".join(campaign.export())
        assert b"zzyzx" in b"".join(campaign.export(gm=True))


def test_the_players_view_neither_tells_nor_confirms_a_secret(table):
    with table.open() as campaign:
        done, players = campaign.do(Note("zzyzx", secret=True), id="s"), campaign.for_players()
        assert "zzyzx" not in repr(answer(players, done))
        with pytest.raises(Refusal, match="only the GM keeps secrets"):
            players.do(Note("zzyzx", secret=True), id="s")
        with pytest.raises(Refusal, match="cannot be taken back"):
            players.undo()


def test_changing_a_state_that_was_handed_out_changes_no_campaign(table):
    with table.open() as campaign:
        campaign.do(Note("one")).after.characters.pop("Bram")
        campaign.state().characters.pop("Mira")
        assert list(campaign.do(Note("two")).after.characters) == ["Mira", "Bram"]


def test_an_undo_or_a_correction_is_retried_by_its_id(table):
    table.given("gain fear", "gain fear", *['correct 5 "gain fear 3" --id a'] * 2)
    assert "another command" in table.refused('correct 5 "gain fear 4" --id a')
    with table.open() as campaign:
        assert [campaign.undo(id="u").repeated for _ in range(2)] == [False, True]
        assert campaign.state().fear == 4
    with pytest.raises(Refusal, match="closed"):
        campaign.state()
