"""Freedom Fantasies' events in words, and the rules behind them."""

from ledger.core.text import listed, sentence, signed
from ledger.core.vocabulary import Event
from ledger.games.freedom_fantasies import events
from ledger.games.freedom_fantasies.state import RESOURCES, Sheet
from ledger.mechanics import narration

OUTCOMES = {
    "failure": "A failure",
    "partial": "A partial success",
    "fantastic": "A fantastic success",
}
ONE = {"supplies": "supply", "favors": "favor"}
OWNERS = {"supplies": "The party", "tension": "The GM"}


def _told(event: Event) -> str | None:
    match event:
        case events.CharacterAdded(who, sheet):
            fields = (field for field in sheet.__struct_fields__ if getattr(sheet, field))
            return f"{who} joins the party: {_fields(sheet, '', tuple(fields))}."
        case events.SheetChanged(who, sheet, player, changed):
            return f"{who}'s sheet now has {_fields(sheet, player, changed)}."
        case events.Rolled(who, faces, kept, total, dc, outcome, ability, bonus, mod):
            die = f"{kept} (of {listed(faces)})" if faces[1:] else str(kept)
            sum_ = f"{signed(bonus)}{signed(mod)} = {total}" if bonus or mod else ""
            return (
                f"{f'{who} rolls {ability}'.rstrip()}: {die}{sum_} against DC {dc}. "
                f"{OUTCOMES[outcome]}."
            )
        case events.DamageTaken(who, amount, working):
            verb = "heals" if isinstance(event, events.Healed) else "takes"
            return f"{who} {verb} {amount} Damage" + (f" ({working})" if working else "") + "."
        case events.Wounded(who):
            return f"{who} is wounded."
        case events.StoryEnded(who, cause):
            return f"{who}'s story ends, with {cause}."
        case events.Gained(who, what) | events.Spent(who, what):
            verb = (
                "gains"
                if isinstance(event, events.Gained)
                else "loses"
                if what == "stress"
                else "spends"
            )
            name = ONE.get(what, what) if event.amount == 1 else what
            return event.told(who or OWNERS[what], verb, name.title())
        case events.RestBegun(length):
            return f"The party begins a {length} rest."
        case events.RestFinished(length, inn, without):
            hungry = f" {listed(without)} went without Supplies." if without else ""
            return f"The {length} rest{' at an inn' if inn else ''} is over.{hungry}"
        case events.RestInterrupted(length, reason):
            return sentence(f"The {length} rest is interrupted{': ' if reason else ''}{reason}")
        case events.BenefitTaken(who):
            return f"{who} takes the short rest's benefit."
        case events.Slept():
            return "All Damage is gone, and resources and short-rest benefits are back."
    return None


def _fields(sheet: Sheet, player: str, fields: tuple[str, ...]) -> str:
    said = {
        resource: f"a limit of {getattr(sheet, resource)} {resource.title()}"
        for resource in RESOURCES
    }
    said["abilities"] = ", ".join(f"{name} {bonus:+}" for name, bonus in sheet.abilities.items())
    said |= {"hp": f"{sheet.hp} Hit Points", "player": f"{player} as player"}
    return ", ".join(said[field] for field in fields)


tell = narration.telling(_told)
explain = narration.explaining(
    {
        events.Rolled: (
            "Below the DC is a failure, up to 9 above it a partial success, and from 10 above, "
            "or on a "
            "natural 20, a fantastic one. Each net advantage or disadvantage adds a d20."
        ),
        events.DamageTaken: (
            "Damage counts up. Above their HP a character is wounded, "
            "and above twice that their story ends."
        ),
        events.BenefitTaken: (
            "Once between long rests, a short rest takes a character's HP off their Damage and "
            "refills their resources."
        ),
        events.Slept: (
            "A long rest costs 1 Supply each, or 4 Stress without. It gives Momentum, "
            "and the GM Tension for everyone at the table."
        ),
        events.RestInterrupted: "An interrupted rest gives nothing and costs nothing.",
    }
)
