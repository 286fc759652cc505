"""The GM's levers, and how a player asks the GM to pull one."""

import pytest

from ledger import games
from ledger.campaign import Campaign, Refusal
from ledger.core import limits
from ledger.core.commands import Request
from ledger.core.refusals import ForTheGM
from ledger.core.usage import PLAYERS
from projections.answer import answer
from tests.support.driver import Driver
from tests.support.forgery import exported, forged, verdict

SHEETS = {"daggerheart": "--hp 6 -t 7/14 --evasion 10", "freedom-fantasies": "--hp 6"}
OGRE = "foe add Ogre --hp 8 --difficulty 30 --damage 1d6"
MIRA_IS_HIT = (OGRE, "attack mira 19 --by ogre")
OGRE_IS_HIT = (OGRE, "attack ogre 9,4 --by mira --vs 1")
TAG_TEAM = ("gain mira hope", "tag-team mira bram", "roll mira 1,2 --vs 20")
HAND = "--bet 1 --cards K,Q --dealer 10,7"
RAFT = ("countdown add Raft 12 --kind project", "downtime start")
# A game, what comes first, and a line that only the GM may give.
LEVERS = [
    ("daggerheart", [OGRE], "attack ogre --by mira --vs 1"),
    ("daggerheart", [OGRE], "attack ogre 9,4 --by mira --plain"),
    ("daggerheart", [], "roll mira 1,9 --as hope"),
    ("daggerheart", ["roll mira"], "reroll fear"),
    ("daggerheart", ["roll mira", "spend mira hope"], "reroll both 12,12"),
    ("daggerheart", ["roll bram"], "reroll hope"),
    ("daggerheart", MIRA_IS_HIT, "damage mira 0"),
    ("daggerheart", ["companion add mira Ash", OGRE, "attack ash 19 --by ogre"], "damage ash 0"),
    ("daggerheart", MIRA_IS_HIT, "drop"),
    ("daggerheart", [OGRE], "damage ogre 9"),
    ("daggerheart", OGRE_IS_HIT, "damage ogre 9 --other"),
    ("daggerheart", OGRE_IS_HIT, "damage --crit"),
    ("daggerheart", ["mark mira hp 6"], "death mira spare"),
    ("daggerheart", ["mark mira hp 6", "death mira avoid 12"], "clear mira hp"),
    ("daggerheart", ["rest short"], "move mira prepare --extra"),
    ("daggerheart", ["rest short"], "move mira tend --long"),
    ("daggerheart", TAG_TEAM, "call-off"),
    ("daggerheart", [], "rest short"),
    ("fallen-empire", [], "roll mira mental --outcome critical"),
    ("fallen-empire", ["downtime start"], "activity mira meditate --outcome full"),
    ("freedom-fantasies", [], "gain tension"),
    ("jackrealms", [], f"action mira {HAND} --payout 8"),
    ("jackrealms", ["action mira --bet 1"], "stand mira --payout 0"),
    ("jackrealms", RAFT, f"activity mira project --project raft {HAND} --payout 12"),
]


@pytest.fixture
def seated():
    """Gives the GM's terminal, and Mira's seat. Before any further lines, the next entry is #4."""
    opened = []

    def seated(*lines, game="daggerheart"):
        party = (f"add {who} {SHEETS.get(game, '')}" for who in ("Mira", "Bram"))
        table = Driver().given(f"new T --game {game}", *party, *lines)
        opened.append(Campaign.open(table.location))
        return table, opened[-1].for_players("Mira")

    yield seated
    for campaign in opened:
        campaign.close()


def refusal(seat, line):
    with pytest.raises(Refusal) as raised:
        seat.run(line)
    return raised.value


def follow(seat, suggest):
    return seat.run(" ".join(suggest.words()))


@pytest.mark.parametrize(("game", "before", "line"), LEVERS, ids=[lever[2] for lever in LEVERS])
def test_a_lever_is_refused_asked_for_and_pulled_by_the_gm(seated, game, before, line):
    table, mira = seated(*before, game=game)
    refused = refusal(mira, line)
    assert isinstance(refused, ForTheGM)
    asked = follow(mira, refused.next[-1])
    assert (asked.after, asked.entry.command.who) == (asked.before, "Mira")
    assert f"ledger approve {asked.entry.n}" in table.when("status")
    approved = table.json("approve")
    assert approved["flags"][0] == f"asked for by Mira in #{asked.entry.n}, and approved"
    assert approved["kind"].startswith(line.split()[0])
    assert table["open_requests"] == []
    assert f"[approved in #{approved['entry']}]" in table.when("log --players")
    assert verdict(exported(table)).code == 0


def test_the_levers_are_marked_in_the_catalogue_and_the_schema(table):
    marked = {
        field.flags[0]
        for name in games.GAMES
        for verb in games.load(name).catalogue.verbs.values()
        for field in verb.fields.values()
        if field.gm_only and verb.usage.by == PLAYERS
    }
    assert marked >= {"--vs", "--outcome", "--payout", "--extra", "--as"}
    attack = table.json("schema")["$defs"]["Attack"]["properties"]
    assert (attack["evasion"]["x-by"], "x-by" in attack["mod"]) == ("gm", False)


@pytest.mark.parametrize(
    ("before", "line", "shown"),
    [
        ([], "roll mira --vs 3 --mod 9", "+ 9 modifier"),
        ([], "roll mira 9,4 --vs 3", "against 3"),
        ([], "roll mira 9,4", "[real dice]"),
        ([], "roll mira 17h", "a called 17"),
        ([OGRE], "attack ogre 1,2 --with unarmed --damage 9d12", "given as 9d12"),
        (OGRE_IS_HIT, "damage ogre 9", "9 damage from Mira"),
        (MIRA_IS_HIT, "damage mira 3 --other", "Mira takes 3 damage: Minor"),
    ],
)
def test_what_is_still_the_players_shows_in_the_line(seated, before, line, shown):
    table, mira = seated(*before)
    mira.run(line)
    assert shown in table.when("log --last 1 --players")


def test_a_number_to_hit_that_was_given_shows_in_the_line(seated):
    table, _ = seated(*OGRE_IS_HIT)
    assert "against 1, in place of the target's own" in table.when("log --players")


def test_each_use_of_a_feature_pays_for_one_reroll(seated):
    _, mira = seated("feature add mira Luck --per rest --uses 3", "use mira luck", "roll mira")
    for _ in range(2):
        assert "no feature has paid" in refusal(mira, "reroll fear").cause
        mira.run("use mira luck")
        assert mira.run("reroll fear").entry.revised[0].n == 6
    assert "no feature has paid" in refusal(mira, "reroll fear").cause


def test_a_declined_or_withdrawn_request_changes_nothing_and_stays_on_the_record(seated):
    table, mira = seated()
    for line in ("request gain fear", "request rest short", "request rest long"):
        mira.run(line)
    assert "several requests are open" in table.refused("approve")
    assert "already, in #4" in refusal(mira, "request gain fear").cause
    with table.open() as campaign:
        assert "only the GM" in refusal(campaign.for_players("Bram"), "decline 4").cause
    assert "only the GM" in refusal(mira, "approve 4").cause
    table.given("decline 4 --note 'not now'")
    mira.run("decline 5")
    table.given("undo")
    assert [request["entry"] for request in table["open_requests"]] == [6]
    assert "not an open request" in table.refused("approve 4")
    assert all(flag in table.when("log") for flag in ("[declined in #7]", "[withdrawn in #8]"))


def test_an_approval_can_be_tried_retried_and_undone(seated):
    table, mira = seated()
    mira.run("request gain fear 3", id="ask")
    assert mira.run("request gain fear 3", id="ask").repeated
    assert "Fear 2 → 5" in table.when("approve --dry-run")
    assert [table.json("approve --id once")["repeated"] for _ in range(2)] == [False, True]
    assert (table["fear"], table.given("undo")["fear"], table["open_requests"]) == (5, 2, [])


def test_an_approved_reroll_never_lands_on_a_later_roll(seated):
    table, mira = seated("roll mira")
    mira.run("request reroll fear")
    assert "about the roll #4" in table.given("roll bram").refused("approve")
    assert table.given("undo").json("approve")["revised"][0]["entry"] == 4


def test_a_player_asks_to_take_back_or_correct_a_roll(seated):
    table, mira = seated()
    mira.run("roll mira 9,4")
    assert mira.run("request correct 4 +2").entry.command.line == "correct 4 +2"
    assert table.json("approve")["total"] == 15
    follow(mira, refusal(mira, "undo").next[0])
    assert "Struck #4" in table.when("approve")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("request note psst --secret", "secret"),
        ("request 'dice d20 -s'", "secret"),
        ("request request rest short", "a request cannot ask for"),
        ("request redo", "could mean another step"),
        ("request status", "not a command"),
        ("request rest finish", "no rest is under way"),
        ("request countdown tick doom", "no countdown called"),
        ("request strike 99", "no entry #99"),
    ],
)
def test_a_request_that_cannot_be_granted_or_would_publish_a_secret_is_refused(seated, line, cause):
    table, mira = seated("countdown add Doom 3 --secret")
    assert cause in refusal(mira, line).cause
    assert table["entry"] == 4


def test_open_requests_stop_at_their_limit(seated):
    _, mira = seated()
    mira.atomically(
        lambda: [mira.do(Request(f"gain fear {n + 1}")) for n in range(limits.REQUESTS)]
    )
    assert "the limit" in refusal(mira, "request rest short").cause


def test_an_entry_cannot_claim_a_request_that_was_not_open(seated):
    table, _ = seated("gain fear")
    verified = verdict(forged(exported(table), 4, lambda entry: entry.update(approves=3)))
    assert "entry #4 breaks a rule" in verified.said


@pytest.mark.parametrize(
    ("game", "before", "line"),
    [
        ("daggerheart", ["rest short", *["move mira prepare"] * 2], "move mira prepare"),
        ("daggerheart", [], "move mira prepare"),
        ("daggerheart", [], "spend mira hope 5"),
        ("daggerheart", ["mark mira hp 6", "death mira avoid 12"], "roll mira"),
        ("daggerheart", ["mark bram hp 6"], "tag-team mira bram"),
        ("fallen-empire", ["downtime start", *["activity mira train"] * 2], "activity mira train"),
        ("jackrealms", [], "activity mira rest --point"),
    ],
)
def test_a_seat_is_given_only_hints_that_it_can_follow(seated, game, before, line):
    _, mira = seated(*before, game=game)
    refused = refusal(mira, line)
    assert refused.hint
    for suggest in refused.next:
        assert follow(mira, suggest).entry.seat


def test_a_hint_to_add_a_gms_option_becomes_a_request_with_the_same_reason(seated):
    _, mira = seated("rest short", "move mira prepare", "move mira prepare")
    hint = refusal(mira, "move mira prepare").hint
    assert "Ask the GM, if a feature gives one more: ledger request" in hint


# What the rule texts give to players


@pytest.mark.parametrize("joins", ["seat", "gm"])
def test_two_who_name_each_other_prepare_together(seated, joins):
    table, mira = seated("rest short")
    first = mira.run("move mira prepare --with bram")
    assert "Bram can join in" in answer(mira, first).told.text
    assert table["rest.moves_left"] == {"Mira": 1, "Bram": 2}
    with table.open() as campaign:
        bram = campaign.for_players("Bram") if joins == "seat" else campaign
        (offer,) = (o for o in bram.game.offers(bram.state(), "Bram") if "with Mira" in o.label)
        follow(bram, offer.suggest)
    assert table["rest.moves_left"] == {"Mira": 1, "Bram": 1}
    table.given("rest finish 1")
    assert (table["Mira.hope.value"], table["Bram.hope.value"]) == (4, 4)


def test_an_ally_who_does_not_join_loses_nothing_and_is_told(seated):
    table, mira = seated("rest short")
    mira.run("move mira prepare --with bram")
    assert "Mira asked to prepare with Bram" in table.when("move bram prepare")
    table.given("rest finish 1")
    assert (table["Mira.hope.value"], table["Bram.hope.value"]) == (3, 3)


def test_three_prepare_together_for_one_move_each(seated):
    table, _ = seated("add Cy --hp 6", "rest short")
    with table.open() as campaign:
        for who, others in (("Mira", "bram,cy"), ("Bram", "mira,cy"), ("Cy", "mira,bram")):
            campaign.for_players(who).run(f"move {who} prepare --with {others}")
    assert table["rest.moves_left"] == {"Mira": 1, "Bram": 1, "Cy": 1}
    table.given("rest finish 1")
    assert [table[f"{who}.hope.value"] for who in ("Mira", "Bram", "Cy")] == [4, 4, 4]


def test_an_ally_wakes_someone_who_is_unconscious(seated):
    table, mira = seated("mark bram hp 6", "death bram avoid 12")
    assert isinstance(refusal(mira, "clear bram stress"), ForTheGM)
    mira.run("clear bram hp")
    assert table["Bram.state"] == "active"
    assert isinstance(refusal(mira, "clear bram hp"), ForTheGM)


def test_a_short_rest_that_ends_names_whoever_had_not_chosen(seated):
    table, mira = seated("damage mira 2", "damage bram 7", "rest short", game="freedom-fantasies")
    mira.run("rest take mira")
    assert "Bram has not chosen" in table.when("rest finish")


def test_a_request_to_stand_is_not_granted_on_a_later_hand():
    table = Driver().given("new T --game jackrealms", "add Pim", "action pim --bet 1")
    with table.open() as campaign:
        campaign.for_players("Pim").run("request stand pim --payout 3")
    table.given("stand pim", "action pim --bet 1")
    assert "another hand" in table.refused("approve")
