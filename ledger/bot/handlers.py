"""Carries out what a member asks for, with the rights of their seat."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from ledger.bot import actions, binding, menu, messages, pending
from ledger.bot.actions import Action
from ledger.bot.binding import Binding, MemberSeat
from ledger.bot.markup import safe_text
from ledger.bot.reply import Reply, Written
from ledger.campaign import Campaign, Submission
from ledger.core.envelope import digest
from ledger.core.refusals import Refusal
from ledger.kit.catalogue import verb_of
from ledger.kit.forms import FormValues, draft_of, from_form
from ledger.kit.inputs import Input
from ledger.kit.lines import Parsed
from ledger.mechanics.names import match
from ledger.mechanics.panel import Owed
from projections.answer import Answer, answer

RETRY_ID_DIGITS = 32


def give(
    campaign: Campaign, seat: MemberSeat, retry_id: str, parse: Callable[[], Parsed]
) -> Written:
    """Run a command at most once per `retry_id`.

    `parse` is called only for a new id. On a repeated press it would fail, since the first press
    has already removed the button.
    """
    # Players can read an entry's id, and could test guesses at a secret command against its key.
    salt = seat.binding.grants.get(seat.member, "")
    retry_id = f"discord:{digest(f'{salt} {retry_id}'.encode())[:RETRY_ID_DIGITS]}"
    if earlier := seat.view.entry_with_id(retry_id):
        return Written(messages.say(f"That is done already, as #{earlier.n}."))
    parsed = parse()
    submission = Submission.of(parsed)._replace(id=retry_id, confirm=True)
    done = seat.view.submit(submission, dry_run=parsed.dry_run)
    result = answer(seat.view, done)
    own = messages.result(seat.view.history(), done, result)
    if done.dry_run:
        return Written(Reply([safe_text("Dry run: nothing was written."), *own.lines]))
    players = campaign.for_players()
    public = messages.result(players.history(), done, answer(players, done))
    posted = messages.for_the_table(done, result)
    hints = [hint for hint in _private_hints(players, result) if hint not in posted]
    private = Reply() if own.as_lines() == public.as_lines() else own
    return Written(
        messages.with_hints(private, hints), done.entry.n, messages.with_hints(own, hints)
    )


def _private_hints(players: Campaign, result: Answer) -> Iterator[Owed]:
    """Yield the reminders and the next steps for which the channel has no button."""
    if result.withdrawn:
        yield Owed("What the channel was told stays there, until someone deletes it.", ())
    offers = pending.offers_in(players)
    # A character's offers are buttons in the channel. An adversary's are for the GM alone.
    yield from (each for each in result.reminders if each.holder not in offers.table.characters)
    on_buttons = {
        action.offer.suggest.command for row in pending.rows(offers) for action in row.actions
    }
    for owed in result.owed:
        if not any(suggest.command in on_buttons for suggest in owed.options):
            yield owed


def pressed(
    campaign: Campaign, seat: MemberSeat, key: str, page: str
) -> tuple[Action, list[Input]]:
    """Return a pressed button's action and its questions. `page` is "" for one in the channel."""
    view = seat.view if page else campaign.for_players()
    offers = pending.offers_in(view)
    if page:
        action = actions.find(menu.menu(seat, page).rows, key)
    else:
        action = pending.pressed(offers, seat, key)
    return action, actions.questions(offers, action, view.library())


def command_of(
    campaign: Campaign, seat: MemberSeat, key: str, page: str, answers: FormValues
) -> Parsed:
    """Build the command of a pressed button, with the answers from its form."""
    action, questions = pressed(campaign, seat, key, page)
    suggest = action.offer.suggest
    values = draft_of(suggest).values
    for question in questions:
        given = answers.get(question.name, [])
        is_unchanged = question.is_current and ", ".join(given) == ", ".join(question.filled)
        values[question.name] = [] if is_unchanged else given
    return from_form(verb_of(suggest.command), values, campaign.game.catalogue, seat.view, seat.who)


def reseat(seat: MemberSeat, member: int, name: str | None = None) -> Reply:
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
    return Reply([line])


def bind(campaign: Campaign, new: Binding) -> None:
    """Bind a campaign to a channel.

    The seats are kept if the server is the same. If the channel is the same too, as when only the
    GM changes, posting carries on from where it had got to.
    """
    old = binding.current(campaign)
    seats = old.seats if old.guild == new.guild else {}
    seats.pop(new.gm, None)
    binding.keep(campaign, replace(new, seats=seats))
    if old.channel != new.channel:
        binding.keep_posted(campaign, binding.where_to_start(campaign, new.channel))


def unbind(campaign: Campaign) -> None:
    campaign.remember_here(binding.LastChannel())
    binding.keep(campaign, replace(binding.current(campaign), channel=0))
