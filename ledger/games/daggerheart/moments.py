"""Works out which features answer a roll or some damage, and which offers are open in a state.

A moment has a subject: the one who rolls, or who is attacked, hurt or falls. A way answers the
moments of its own holder, unless it says that it is for an ally's, anyone's or an enemy's.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ledger.games.daggerheart import holdings, prices
from ledger.games.daggerheart.holdings import Held
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.state import Table, WaitingHit
from ledger.games.daggerheart.steps import FeatureStep, Way, worked_out


class Answer(Struct, frozen=True):
    """One way of one holder's feature, with the situation that it answers."""

    who: str
    held: Held
    way: Way
    situation: Situation
    hit: WaitingHit | None = None  # given for an offer on a hit that waits for its damage

    @property
    def name(self) -> str:
        return name_of(self.held, self.way)

    @property
    def subject(self) -> str:
        return subject_of(self.way.when, self.situation)

    @property
    def is_taken(self) -> bool:
        return (self.who, self.held.name) in self.situation.taken

    @property
    def implied_targets(self) -> tuple[str, ...]:
        """Return whom its steps go to, unless its holder names others."""
        if any(step.retarget == "more" or step.to == "others" for step in self.way.steps):
            return ()
        if self.subject != self.who:
            return (self.subject,)
        if self.way.when in ("hit", "dealt", "after-roll"):
            return self.situation.hit or self.situation.targets
        return ()

    @property
    def asks_for_targets(self) -> bool:
        return self.way.needs_targets and not self.implied_targets


def name_of(held: Held, way: Way) -> str:
    """Return what a way is called: a spell's own name, or else that of its feature."""
    return way.name if way.has_own_name else held.name


def subject_of(moment: str, situation: Situation) -> str:
    return situation.targets[0] if moment in ("attacked", "hurt", "falls") else situation.who


def answers(table: Table, answer: Answer, *, if_unknown: bool = False) -> bool:
    """Return whether a way's holder and needs fit its situation. Its price is not looked at."""
    who, way, situation = answer.who, answer.way, answer.situation
    if situation.feature == answer.held.name:
        situation = replace(situation, kinds=(*situation.kinds, "own"))
    subject = answer.subject
    is_ally = bool(subject) and holdings.are_allies(table, who, subject)
    is_theirs = {
        "self": who == subject,
        "ally": is_ally and who != subject,
        "anyone": is_ally,
        "enemy": bool(subject) and not is_ally,
    }
    return (
        is_theirs[way.whose]
        and _serves_the_attack(table, answer)
        and holdings.needs_hold(table, who, way.needs, situation, if_unknown=if_unknown)
        and all(_has_something_to_change(table, answer, verb) for verb in _changes(way))
    )


def _serves_the_attack(table: Table, answer: Answer) -> bool:
    """Return whether a weapon's feature counts. One that asks for the primary weapon may."""
    if answer.way.needs.weapon == "primary":
        return True
    return holdings.fits_the_weapon(answer.who, answer.held.weapon, answer.situation)


def _changes(way: Way) -> Iterator[str]:
    for step in way.steps:
        if step.reroll:
            yield f"reroll {step.reroll}"
        elif step.retarget or (step.lessen and step.is_for_now):
            yield step.verb if step.lessen else f"retarget {step.retarget}"


def _has_something_to_change(table: Table, answer: Answer, change: str) -> bool:
    """Return whether the situation has the dice, the hit or the damage that a step changes."""
    situation = answer.situation
    match change:
        case "reroll attack":
            return situation.who not in table.characters
        case "reroll damage":
            highest = next(step.most for step in answer.way.steps if step.reroll)
            most = worked_out(highest, holdings.values_of(table, answer.who)) if highest else 99
            return 0 < situation.lowest <= most
        case "reroll as-hope":
            return "fear" in situation.outcome
        case "retarget self":
            return situation.is_damage or (bool(situation.hit) and answer.who not in situation.hit)
        case "lessen":
            return situation.marked != 0 if situation.is_damage else bool(situation.hit)
    return not change.startswith("reroll") or situation.hope_die > 0


def compulsory(table: Table, moment: str, situation: Situation) -> list[Answer]:
    """Return the ways that fire by themselves at a moment, in the order of the sheets.

    An adversary's fire only at its own moments, so that a player's roll never depends on a secret.
    """
    subject = subject_of(moment, situation)
    holders = dict.fromkeys((subject, *table.characters))
    found = (
        Answer(who, held, way, situation)
        for who in holders
        for held in holdings.held_by(table, who)
        for way in held.mechanics.ways
        if way.when == moment and way.compulsory and (who == subject or _can_act(table, who))
    )
    return [answer for answer in found if answers(table, answer)]


def open_moments(table: Table) -> Iterator[tuple[str, Situation, WaitingHit | None]]:
    """Yield each moment that can still be answered, the latest first."""
    for situation in reversed(table.situations):
        if not situation.is_damage:
            if situation.who in table.characters:
                yield "after-roll", situation, None
            for target in situation.targets if situation.is_attack else ():
                yield "attacked", situation.against(target), None
            waits = any(hit.entry == situation.entry for hit in table.waiting_hits)
            if situation.is_attack and situation.hit and not waits:
                yield "hit", situation, None
            continue
        (victim,) = situation.targets
        if victim not in table.characters or table.characters[victim].hit:
            yield "hurt", situation, None
        if situation.who and situation.amount:
            yield "dealt", situation, None
        if victim in table.foes and table.foes[victim].defeated:
            yield "falls", situation, None
    for hit in reversed(table.waiting_hits):
        if hit.situation and not hit.owing.rolled:
            yield "hit", hit.situation, hit
    for name, character in table.characters.items():
        if character.state == "dying" and not character.split:
            yield "falls", Situation("", (), (name,)), None


def offers_to(table: Table, who: str, *, if_unknown: bool = False) -> list[Answer]:
    """Return the ways that a holder could take just now, whether or not they can pay.

    With `if_unknown`, include those that depend on a success that the ledger was not told of.
    """
    ways = [
        (held, way)
        for held in holdings.held_by(table, who)
        for way in held.mechanics.ways
        if way.is_chosen and way.when not in ("use", "before-roll")
    ]
    found: dict[tuple[str, str, str], Answer] = {}
    for moment, situation, hit in open_moments(table) if ways else ():
        for held, way in ways:
            answer = Answer(who, held, way, situation, hit)
            if way.when != moment or answer.is_taken or not _can_answer(table, answer):
                continue
            # The type of damage and an adversary's thresholds are for a person to know.
            if answers(table, answer, if_unknown=if_unknown or situation.is_damage):
                key = (held.name, way.name, answer.subject)
                found[key] = joined(found[key], answer) if key in found else answer
    return list(found.values())


def joined(first: Answer, other: Answer) -> Answer:
    """Return one offer for damage that was dealt to several at once, and otherwise the first."""
    one, two = first.situation, other.situation
    if first.way is not other.way or first.way.when != "dealt" or one.entry != two.entry:
        return first
    return replace(first, situation=replace(one, hit=(*(one.hit or one.targets), *two.targets)))


def open_offers(table: Table, who: str) -> list[Answer]:
    """Return the offers to show to a holder: those that are of some use, and can be paid for."""
    shown: dict[object, Answer] = {}
    for answer in offers_to(table, who):
        if is_affordable(table, answer) and not _is_needless(table, answer):
            # One damage roll is rerolled for all its targets at once.
            is_for_all = any(step.reroll == "damage" for step in answer.way.steps)
            whom = answer.situation.entry if is_for_all else answer.subject
            shown.setdefault((answer.name, answer.way.name, whom), answer)
    return list(shown.values())


def _is_needless(table: Table, answer: Answer) -> bool:
    """Return whether all that an offer does is to change what needs no changing."""
    situation, way = answer.situation, answer.way
    steps = [step for step in way.steps if not step.pay]
    targets = answer.implied_targets

    def is_needless(step: FeatureStep) -> bool:
        if step.condition and step.recipients == "targets" and targets:
            return all(holdings.is_under(table, name, step.condition) for name in targets)
        if step.retarget == "more":
            return set(table.undefeated_foes) <= set(situation.targets)
        if way.when == "attacked":
            return step.is_for_now and not situation.hit
        is_a_second_try = step.reroll or step.bonus == "rolls"
        return (
            way.when == "after-roll" and bool(is_a_second_try) and "critical" in situation.outcome
        )

    return bool(steps) and all(map(is_needless, steps))


def is_affordable(table: Table, answer: Answer, chosen: int = 1) -> bool:
    table = before_the_result(table, answer)
    return prices.can_pay(table, answer.who, answer.held, answer.way, chosen, answer.situation)


def before_the_result(table: Table, answer: Answer) -> Table:
    """Return the state without the Hope that a roll gave, which cannot pay to change that roll."""
    who, situation = answer.who, answer.situation
    if answer.way.when == "after-roll" and answer.way.changes_a_result and who == situation.who:
        return table.with_character(who, hope=min(table.characters[who].hope, situation.hope))
    return table


def _can_act(table: Table, who: str) -> bool:
    if character := table.characters.get(who):
        return character.state == "active" and not character.away
    return not table.gm_side[who].defeated


def _can_answer(table: Table, answer: Answer) -> bool:
    """Return whether the holder is able to. Someone who has just fallen can answer that hit."""
    who, way = answer.who, answer.way
    if way.when == "hit" and answer.hit is None and any(step.is_for_now for step in way.steps):
        return False
    is_like_armor = (
        way.when == "hurt" and answer.subject == who and any(s.lessen for s in way.steps)
    )
    if answer.situation.overtaken and not is_like_armor:
        return False
    if not answer.situation.who and any(step.to == "attacker" for step in way.steps):
        return False
    strikes_back = way.when == "hurt" and way.is_harmful and not way.has_a_roll
    is_a_last_word = way.when == "falls" or way.changes_a_result or strikes_back
    is_own_fall = answer.subject == who and is_a_last_word
    if who in table.characters:
        return _can_act(table, who) or (is_own_fall and table.characters[who].state == "dying")
    # Deciding a player's roll again for a secret reason would be unfair, so these are not offered.
    return not way.changes_a_result and (is_own_fall or _can_act(table, who))
