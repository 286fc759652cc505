"""Carries out what a member asks for, with the rights of their seat.

The lines that these functions return are shown only to that member.
"""

from collections.abc import Callable

from msgspec.structs import replace

from ledger.bot import binding, messages, options, pending
from ledger.bot.binding import Binding, MemberSeat, Posted
from ledger.bot.markup import safe_text
from ledger.campaign import Campaign, Submission
from ledger.core.refusals import Refusal
from ledger.kit.catalogue import verb_of
from ledger.kit.forms import FormValues, draft_of, from_form
from ledger.kit.lines import Parsed
from ledger.mechanics.names import match
from projections.answer import answer


def give(
    campaign: Campaign, seat: MemberSeat, retry_id: str, parse: Callable[[], Parsed]
) -> list[str]:
    """Run a command at most once per `retry_id`. Return the lines that only the member sees.

    `parse` is called only for a new id. On a repeated press it would fail, since the first press
    has already removed the button.
    """
    if earlier := seat.view.entry_with_id(retry_id):
        return [safe_text(f"That is done already, as #{earlier.n}.")]
    parsed = parse()
    submission = Submission.of(parsed)._replace(id=retry_id, confirm=True)
    done = seat.view.submit(submission, dry_run=parsed.dry_run)
    result = answer(seat.view, done)
    lines = list(messages.result(result))
    if done.dry_run:
        return [safe_text("Dry run: nothing was written."), *lines]
    players = campaign.for_players()
    public_lines = list(messages.result(answer(players, done)))
    if lines == public_lines:
        lines = [safe_text("is recorded.", f"#{done.entry.n}")]
    if result.withdrawn:
        lines.append(safe_text("What the channel was told stays there, until someone deletes it."))
    commands_on_buttons = {
        due.suggest.command for due in pending.pending_buttons(players.history())
    }
    owed_without_buttons = [
        owed
        for owed in result.owed
        if not any(suggest.command in commands_on_buttons for suggest in owed.options)
    ]
    # A character's offers are buttons in the channel. An adversary's are for the GM alone.
    characters = players.state().characters
    reminders = [each for each in result.reminders if each.holder not in characters]
    return [*lines, *map(messages.hint, (*reminders, *owed_without_buttons))]


def typed(seat: MemberSeat, line: str) -> Parsed:
    """Parse the line of a `/do`. Only the game's commands are accepted, and none opens a file."""
    return seat.view.parse(options.words_of(line))


def pressed(campaign: Campaign, seat: MemberSeat, key: str, answers: FormValues) -> Parsed:
    """Build the command of a pressed button, with the answers from its form."""
    due = pending.pressed(campaign, seat, key)
    values = draft_of(due.suggest).values
    for question in due.questions:
        values[question.name] = answers.get(question.name, [])
    verb = verb_of(due.suggest.command)
    return from_form(verb, values, campaign.game.catalogue, seat.view, seat.who)


def reseat(seat: MemberSeat, member: int, name: str | None = None) -> list[str]:
    """Give a member the named character or, with no name, take their character away.

    A member has at most one character, and a character has at most one member.
    """
    if seat.who:
        raise Refusal("only the GM can do that.", "Ask the GM.")
    if member == seat.binding.gm:
        raise Refusal("the GM needs no seat.", "The GM can act for any character.")
    # `seats` maps a member to the entry that added their character.
    seats = {other: entry for other, entry in seat.binding.seats.items() if other != member}
    if name is None:
        line = f"<@{member}> has no seat now."
    else:
        characters = seat.view.for_players().history().table().characters
        name = match(name, characters, "character")
        joined = characters[name].joined
        seats = {other: entry for other, entry in seats.items() if entry != joined}
        seats[member] = joined
        line = f"<@{member}> plays {safe_text(name)}."
    binding.keep(seat.view, replace(seat.binding, seats=seats))
    return [line]


def bind(campaign: Campaign, new: Binding) -> None:
    """Bind a campaign to a channel.

    The seats are kept if the server is the same. If the channel is the same too, as when only the
    GM changes, posting carries on from where it had got to.
    """
    old = binding.current(campaign)
    if old.channel != new.channel:
        binding.keep(campaign, Posted(campaign.entry().n))
    seats = old.seats if old.guild == new.guild else {}
    seats.pop(new.gm, None)
    binding.keep(campaign, replace(new, seats=seats))


def unbind(campaign: Campaign) -> None:
    binding.keep(campaign, replace(binding.current(campaign), channel=0))
