"""Lists the buttons of a round of downtime: activities, payouts, questions and the round's end."""

from collections.abc import Iterator
from functools import partial

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.forms import HAND_LABELS, REAL_CARDS, limb_labels
from ledger.games.jackrealms.rules.activities import rest_can_ready
from ledger.games.jackrealms.rules.injuries import improvable_limbs
from ledger.games.jackrealms.rules.payouts import option_for
from ledger.games.jackrealms.state import STARTING_EFFORT, Character, Payout, Table
from ledger.kit import Offer, Suggest, countdowns, downtime, listed, panels, whose

ACTIVITY = "Downtime activity"


def open_to(table: Table, character: Character) -> Iterator[Offer]:
    """Yield what a character with no hand in play can do in this round."""
    if character.payout:
        yield from payout_offers(table, character, character.payout)
    if character.questions:
        yield from _questions(table, character)
    if table.downtime and table.downtime.left(character.name):
        yield from _rests(table, character)
        if character.effort:
            yield from _hands(table, character)


def payout_offers(table: Table, winner: Character, payout: Payout) -> Iterator[Offer]:
    """Yield a button for each thing that the next point of a payout could buy."""
    heading = "The plan's chip" if winner.has_plan else f"Payout, {payout.points} left"
    offer = partial(panels.offering(winner.name), heading, command=commands.Apply)
    team = [table.characters[name] for name in table.team]
    match option_for(payout):
        case "stack":
            for stack in countdowns.running(table):
                yield offer(f"Take a chip off {stack}", stack=stack)
        case "limbs":
            heals_lost_limbs = bool(table.settings["heal-lost"])
            for patient in team:
                for limb in improvable_limbs(table, patient, even_if_lost=heals_lost_limbs):
                    label = f"Heal {whose(patient.name)} {limb.replace('-', ' ')}"
                    yield offer(label, limbs=((patient.name, limb),))
        case "items":
            # The winner has to ready their own items first.
            for owner in [winner] if winner.spent_items else team:
                for item in owner.spent_items:
                    yield offer(f"Ready {whose(owner.name)} {item}", items=((owner.name, item),))
        case "give":
            for teammate in team:
                if winner.joined not in teammate.finds:
                    yield offer(f"Give {payout.find} to {teammate.name}", give=(teammate.name,))


def _questions(table: Table, character: Character) -> Iterator[Offer]:
    offer = partial(panels.offering(character.name), f"Questions, {character.questions} left")
    ask = offer("Ask the dealer", commands.AskQuestion, question=..., answer=...)
    yield ask.at("due", labels={"answer": "Your own answer. Leave it empty for the dealer's"})
    if character.found_item:
        return  # `apply --give` would hand over the item, and not a question
    for teammate in table.team:
        if teammate != character.name:
            yield offer(f"Pass one to {teammate}", commands.Apply, give=(teammate,))


def _rests(table: Table, character: Character) -> Iterator[Offer]:
    rest = partial(
        panels.offering(character.name), ACTIVITY, command=commands.Activity, kind="rest"
    )
    if character.effort < STARTING_EFFORT:
        yield rest("Rest for up to 3 effort", chips=True)
    yield rest("Rest for 1 effort", point=True)
    if limbs := improvable_limbs(table, character, even_if_lost=False):
        yield rest("Rest to mend one limb", limb=limbs).at(
            "due", shown=limb_labels(table, character)
        )
    if items := [item for item in character.spent_items if rest_can_ready(table, character, item)]:
        yield rest("Rest to mend one item", item=items)


def _hands(table: Table, character: Character) -> Iterator[Offer]:
    effort = character.effort
    # With more than the usual effort, there would be too many bets to list.
    bet = list(map(str, range(1, effort + 1))) if effort <= STARTING_EFFORT else ...

    def hand(kind: str, detail: str, **fields: object) -> Offer:
        play = Suggest(
            commands.Activity, who=character.name, kind=kind, bet=bet, **fields, action=...
        )
        offer = Offer(ACTIVITY, kind.title(), play, detail=detail, labels=HAND_LABELS)
        return offer.at("due", required=("bet",), more=REAL_CARDS)

    yield hand("heal", "bet to treat")
    yield hand("scrounge", "bet for items", find=...)
    yield hand("plan", "bet for questions")
    if projects := [stack for stack in countdowns.running(table) if table.is_project(stack)]:
        yield hand("project", "bet to advance", project=projects)


def for_dealer(table: Table) -> Iterator[Offer]:
    if not table.downtime:
        yield Offer("The scene", "Start downtime", Suggest(downtime.StartDowntime), "roll")
        return
    for who, character in table.characters.items():
        if character.unanswered:
            offer = partial(panels.offering(who), f"{who} asks: {character.unanswered[0]}")
            answer = offer("Answer", commands.AnswerQuestion, answer=...)
            yield answer.at("due", labels={"answer": character.unanswered[0]}, required=("answer",))
            yield offer("Answered aloud", commands.AnswerQuestion).at("due")
    yield _end_downtime(table)


def _end_downtime(table: Table) -> Offer:
    """Return the button that ends the round. It says so if a plan's chip would be lost."""
    planners = [whose(who) for who, character in table.characters.items() if character.has_plan]
    obstacles = [stack for stack in countdowns.running(table) if not table.is_project(stack)]
    moved = obstacles if table.settings["realm"] == "dungeon" else []
    end = Suggest(commands.EndDowntime, lapse=bool(planners), stack=moved)
    detail = f"{listed(planners)} plan takes no chip" if planners else ""
    return Offer("Downtime", "End downtime", end, "due", detail=detail, shown={"": "None"})
