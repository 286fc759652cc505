"""What the record refuses, and retries of what goes on it."""

import pytest

from ledger.campaign import DrawTaken, Refusal, Submission
from ledger.core.commands import Correct, Strike
from ledger.mechanics.notes import Note, RollDice
from tests.support.driver import Driver


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('dispute 4 " "', "a dispute needs a reason"),
        ("uphold 4", "#4 has no open dispute"),
        ('cut " "', "a cut needs a phrase"),
        ("reveal 4", "#4 holds no secret"),
        ("reveal 5 --with-note", "#5 has no secret note"),
        ("reveal 6", 'all that #6 hides is its note: "Zzyzx"'),
        ("strike 5 --drop 4", "only entries after #5 can be dropped"),
    ],
)
def test_what_would_mean_nothing_on_the_record_is_refused(table, line, cause):
    table.given("dice d6 --secret", "strike 5 --note Zzyzx", "undo")
    assert cause in table.refused(line)


@pytest.mark.parametrize(
    ("line", "cause"), [("reveal 5", "is not in this copy"), ("correct 5 +1", "not in this copy")]
)
def test_a_players_copy_can_neither_reveal_nor_amend_a_secret(table, line, cause):
    table.given("dice d6 --secret", "export players.jsonl")
    assert cause in Driver("copy.ledger").given("new T --from players.jsonl").refused(line)


def test_only_a_correction_takes_a_new_command(table):
    with table.open() as campaign:
        for submission in (
            Submission(Correct(4)),
            Submission(Strike(4), instead=Submission(Note("x"))),
        ):
            with pytest.raises(Refusal, match="needs a replacement command"):
                campaign.submit(submission)


def test_a_reveal_of_a_countdown_is_retried_by_its_id(table):
    table.given("countdown add Blight 3 --secret")
    assert [table.json("reveal 5 --id r")["repeated"] for _ in range(2)] == [False, True]


@pytest.mark.parametrize("line", ["undo", "strike 5", "dice d6", "cut otter"])
def test_a_players_retry_is_applied_once(table, line):
    with table.open() as campaign:
        mira = campaign.for_players("Mira")
        mira.run("spend mira hope")
        tries = [mira.run(line, id="tap") for _ in range(2)]
        assert [(done.entry.n, done.repeated) for done in tries] == [(6, False), (6, True)]
        with pytest.raises(Refusal, match="used for another command, at #6"):
            mira.run("spend nobody hope", id="tap")


def test_a_player_is_told_when_the_draw_that_they_named_is_gone(table):
    with table.open() as campaign:
        named = campaign.next_draw()
        campaign.run("dice d6")
        with pytest.raises(DrawTaken):
            campaign.for_players("Mira").submit(Submission(RollDice("d6"), draw=named))
        assert campaign.next_draw().draw == named.draw + 1 == 1
