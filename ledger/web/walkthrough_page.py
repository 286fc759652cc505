"""Draws any walkthrough, a step to a page, and writes its entries once its summary is agreed to.

Each function takes the GM's campaign and a seat. It shows only what that seat may see.
"""

from functools import partial
from typing import Any, NamedTuple

import msgspec

from ledger.campaign import Campaign, Submission
from ledger.core.envelope import digest
from ledger.core.hints import for_a_page
from ledger.core.refusals import Fault, Refusal
from ledger.kit.walkthroughs import Asked, Step, Summary, Walk, Walkthrough
from ledger.web import templating, walkthroughs
from ledger.web.links import Seat
from ledger.web.walkthrough_address import Address

TABLE = "./"
OUTDATED = "The sheet has changed since you saw this, so nothing was written. Look again."
NOT_POSSIBLE = "That cannot be written just now. Try another name, or ask the GM."


class Go(NamedTuple):
    """Sends the browser to another page."""

    href: str


class _Run(NamedTuple):
    """A walkthrough, run as far as its answers go."""

    walkthrough: Walkthrough
    who: str | None
    walk: Walk[Any]
    summary: Summary | None

    @property
    def digest(self) -> str:
        return digest(msgspec.json.encode([self.summary, self.walk.commands]))[:16]


def show(campaign: Campaign, seat: Seat, address: Address) -> str:
    """Render the step that an address stands for, or the summary after the last step."""
    is_done = campaign.entry_with_id(_retry_id(address))
    return _render(campaign, seat, address, None if is_done else _run(campaign, seat, address))


def finish(campaign: Campaign, seat: Seat, address: Address) -> str | Go:
    """Write all of a walkthrough's entries, or none. If none, render the page that says why."""
    return campaign.atomically(partial(_finish, campaign, seat, address._replace(at=0)))


def _finish(campaign: Campaign, seat: Seat, address: Address) -> str | Go:
    if campaign.entry_with_id(_retry_id(address)):
        return Go(TABLE)
    run = _run(campaign, seat, address)
    if not (run and run.summary and run.walk.commands):
        return _render(campaign, seat, address, run)
    if run.digest != address.seen:
        return _render(campaign, seat, address, run, OUTDATED)
    try:
        campaign.atomically(partial(_write, campaign, seat, address, run.walk))
    except Fault:
        raise
    except Refusal as refusal:
        # An invitation writes with the GM's rights, so its refusal could name a secret.
        problem = NOT_POSSIBLE if seat.is_invitation else _words(refusal)
        return _render(campaign, seat, address, run, problem)
    return Go(TABLE)


def _write(campaign: Campaign, seat: Seat, address: Address, walk: Walk[Any]) -> None:
    submissions = [Submission(command) for command in walk.commands]
    submissions[0] = submissions[0]._replace(id=_retry_id(address))
    if seat.is_player:
        campaign.for_players(seat.character).submit_as_one(submissions)
    elif seat.is_gm:
        campaign.submit_as_one(submissions)
    else:
        made = max(walk.table.characters.values(), key=lambda character: character.joined)
        campaign.submit_as_one(each._replace(by=made.name) for each in submissions)
        campaign.close_invitation(seat.key, made=made.joined)


def _retry_id(address: Address) -> str:
    # This leaves out the seat, since an invitation's seat changes with the write.
    return f"steps:{address.id}"


def _run(campaign: Campaign, seat: Seat, address: Address) -> _Run | None:
    """Run the walkthrough, or return None if this seat has no such walkthrough just now."""
    view = campaign if seat.is_gm else campaign.for_players(seat.character)
    walk: Walk[Any] = Walk(view, address.answers, stop_at=address.at)
    names = {str(character.joined): name for name, character in walk.table.characters.items()}
    who = names.get(address.of)
    is_allowed = seat.is_gm or (address.of == seat.key if seat.is_player else not address.of)
    if not is_allowed or (address.of and not who):
        return None
    for walkthrough in walkthroughs.offered(campaign.game, walk.table, who):
        if walkthrough.key == address.to:
            return _Run(walkthrough, who, walk, walk.run(walkthrough.script))
    return None


def _render(
    campaign: Campaign, seat: Seat, address: Address, run: _Run | None, problem: str = ""
) -> str:
    page = partial(templating.render, seat=seat, name=campaign.history().table().campaign)
    if run is None:
        was_used = seat.is_player and address.to == walkthroughs.MAKE
        return page("walkthrough_closed.html", was_used=was_used)
    walk = run.walk
    number = len(walk.asked) + bool(run.summary)
    page = partial(
        page,
        label=f"{run.who}: {run.walkthrough.label.lower()}" if run.who else run.walkthrough.label,
        number=number,
        back=address.showing(number - 1).href if number > 1 else "",
        problem=_words(walk.refusal) if walk.refusal else problem,
    )
    if run.summary:
        return page(
            "walkthrough_summary.html",
            summary=run.summary,
            notes=walk.notes,
            answers=[
                (asked.step.topic, _answer_in_words(asked), address.showing(place, is_change=True))
                for place, asked in enumerate(walk.asked, 1)
            ],
            action=address.showing(0)._replace(seen=run.digest).href if walk.commands else "",
        )
    asked = walk.asked[-1]
    onward = address.showing(0 if address.is_change else number + 1).without(asked.key)
    return page(
        "walkthrough_step.html",
        step=asked.step,
        key=asked.key,
        notes=asked.notes,
        answer=asked.answer or _preselected(asked.step),
        is_one_tap=_is_one_tap(asked.step),
        path=walkthroughs.PATH,
        here=address.showing(number, is_change=address.is_change).without(asked.key).href,
        hidden=list(onward.pairs()),
        later=onward.leaving_for_later(asked.key).href if asked.step.can_wait else "",
    )


def _is_one_tap(step: Step) -> bool:
    """Return whether a tap on a choice goes on at once, since there is nothing to read first."""
    is_short = not any(choice.texts or choice.suggested for choice in step.choices)
    return bool(step.choices) and is_short and list(step.picks) == [1]


def _preselected(step: Step) -> list[str]:
    if list(step.picks) == [len(step.choices)]:
        return [choice.value for choice in step.choices]
    return [choice.value for choice in step.choices if choice.suggested][: max(step.picks)]


def _answer_in_words(asked: Asked) -> str:
    names = {choice.value: choice.name for choice in asked.step.choices}
    texts = [names.get(text, text) for text in asked.answer or ()]
    # A number means nothing without its label.
    for place, box in enumerate(asked.step.boxes if texts else ()):
        if box.is_number and texts[place]:
            texts[place] = f"{box.label} {texts[place]}"
    return ", ".join(filter(None, texts)) or "Later"


def _words(refusal: Refusal) -> str:
    return f"{templating.sentence(refusal.cause)} {for_a_page(refusal.advice)}".strip()
