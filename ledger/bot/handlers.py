"""What a member asks for, done with their seat's rights. The answers are for their eyes alone."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from ledger.bot import binding, messages, options, pending
from ledger.bot.binding import Binding, MemberSeat, Posted
from ledger.bot.markup import said
from ledger.bot.queries import LOOKS
from ledger.campaign import Campaign, Submission
from ledger.core.refusals import BadUsage, Refusal
from ledger.kit.lines import Parsed, build
from ledger.kit.split import split
from ledger.mechanics.names import match
from projections.answer import answer


def give(
    campaign: Campaign, seat: MemberSeat, retry_id: str, asked: Callable[[], Parsed]
) -> list[str]:
    """Make one entry, however often this id comes, and say what the channel will not."""
    if earlier := seat.view.entry_with_id(retry_id):
        return [said(f"That is done already, as #{earlier.n}.")]
    typed = asked()
    submission = Submission.of(typed)._replace(id=retry_id, confirm=True)
    done = seat.view.submit(submission, dry_run=typed.dry_run)
    found = answer(seat.view, done)
    lines = list(messages.result(found))
    if done.dry_run:
        return [said("Dry run: nothing was written."), *lines]
    players = campaign.for_players()
    public = answer(players, done)
    if lines == list(messages.result(public)):
        lines = [said("is recorded.", f"#{done.entry.n}")]
    if found.withdrawn:
        lines.append(said("What the channel was told stays there, until someone deletes it."))
    buttons = {each.suggest.command for each in pending.dues(players.history())}
    unshown = (each for each in found.owed if buttons.isdisjoint(o.command for o in each.options))
    return [*lines, *map(messages.hint, (*found.reminders, *unshown))]


def typed(seat: MemberSeat, line: str) -> Parsed:
    """Only the catalogue's commands can be read from it, and none of those names a file."""
    words = split(line.strip().removeprefix("/"))
    words = words[1:] if words[:1] == ["ledger"] else words
    if words and words[0].lower() in LOOKS:
        raise BadUsage("that has a command of its own.", f"Use /{words[0].lower()}.")
    return seat.view.parse(words)


def pressed(campaign: Campaign, seat: MemberSeat, key: str, answers: Mapping[str, str]) -> Parsed:
    due = pending.pressed(campaign, seat, key)
    given = options.for_fields((field, answers.get(field.name, "")) for field, _ in due.questions)
    return build(campaign.game.catalogue, due.verb, given, seat.view, **due.suggest.given)


def reseat(seat: MemberSeat, member: int, name: str | None = None) -> list[str]:
    """A member has one character, and a character one member."""
    if seat.who:
        raise Refusal("only the GM can do that.", "Ask the GM.")
    if member == seat.binding.gm:
        raise Refusal("the GM needs no seat.", "The GM can act for any character.")
    seats, line = dict(seat.binding.seats), f"<@{member}> has no seat now."
    seats.pop(member, None)
    if name is not None:
        characters = seat.view.for_players().history().table().characters
        name = match(name, characters, "character")
        joined = characters[name].joined
        seats = {other: each for other, each in seats.items() if each != joined} | {member: joined}
        line = f"<@{member}> plays {said(name)}."
    binding.keep(seat.view, replace(seat.binding, seats=seats))
    return [line]


def bind(campaign: Campaign, wanted: Binding) -> None:
    """In the same channel as before, as for a new GM, the seats and the channel's place stay."""
    before = binding.current(campaign)
    if before.channel != wanted.channel:
        binding.keep(campaign, Posted(campaign.entry().n))
    seats = before.seats if before.guild == wanted.guild else {}
    seats.pop(wanted.gm, None)
    binding.keep(campaign, replace(wanted, seats=seats))


def unbind(campaign: Campaign) -> None:
    binding.keep(campaign, replace(binding.current(campaign), channel=0))
