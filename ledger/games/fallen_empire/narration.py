"""Fallen Empire's events in words, and the rules behind them."""

from ledger.core.text import counted, listed, quoted, signed
from ledger.core.vocabulary import Event
from ledger.games.fallen_empire import events
from ledger.games.fallen_empire.state import ABILITIES, Sheet
from ledger.mechanics import downtime, equipment, narration
from ledger.mechanics.tracks import Moved

VERBS: dict[type, str] = {
    events.Marked: "marks",
    events.Cleared: "clears",
    events.Gained: "gains",
    events.Spent: "spends",
}
OUTCOMES = {
    "critical": "A critical success",
    "full": "A full success",
    "partial": "A partial success",
    "bad": "A bad outcome",
    "terrible": "A terrible outcome",
}
ACTIVITIES = {"work": "work", "project": "work on a project"}


def _sheet(event: Event) -> str | None:
    match event:
        case events.CharacterAdded(who, _, sheet, coins):
            return (
                f"{who} joins the party: "
                f"{_fields(sheet, coins, '', (*ABILITIES, 'coins', 'paths'))}."
            )
        case events.SheetChanged(who, changed, sheet, _, coins, player):
            return f"{who}'s sheet now has {_fields(sheet, coins, player, changed)}."
        case Moved(who, what, amount):
            return event.told(
                who,
                VERBS[type(event)],
                what.removesuffix("s" if amount == 1 and what != "stress" else ""),
            )
        case events.Harmed(who, wound, _, level, dealt):
            pushed = f", since there is no room for it as {dealt}" if level != dealt else ""
            shaken = (
                " It takes a die off their next roll, if that is in this scene."
                if level == "lesser"
                else ""
            )
            return f"{who} suffers {level} harm: {wound}{pushed}.{shaken}"
        case events.NoRoomForHarm(who, wound):
            return f"{who} has no free box for the {wound}, so the GM decides."
        case events.WoundsMoved(who, boxes, bar, healed):
            if not healed and not any(bar):
                return f"{who} has no wounds to mend."
            moved = f"{who}'s wounds move {counted(boxes, 'box', 'boxes')} left. " if boxes else ""
            return (moved + (f"{who} is healed of {listed(healed)}." if healed else "")).strip()
        case events.Steadied():
            return ""
        case events.Rolled():
            return _rolled(event)
    return None


def _fields(sheet: Sheet, coins: int, player: str, fields: tuple[str, ...]) -> str:
    said = {
        **{ability: f"{ability} {getattr(sheet, ability)}" for ability in ABILITIES},
        "coins": counted(coins, "coin"),
        "stress": f"{sheet.stress} boxes of stress",
        "burnout": f"{sheet.burnout} boxes of burnout",
        "harm": f"a harm bar of {'/'.join(map(str, sheet.harm))} boxes",
        "equipment": f"an equipment rating of {sheet.equipment}",
        "paths": f"the paths {listed(sheet.paths)}" if sheet.paths else "",
        "player": f"{player} as player",
    }
    return ", ".join(filter(None, map(said.get, fields)))


def _rolled(roll: events.Rolled) -> str:
    purpose = f" to {ACTIVITIES.get(roll.activity, roll.activity)}" if roll.activity else ""
    outcome = OUTCOMES[roll.outcome] + (", as the table reads it" if roll.reading else "")
    if not roll.faces:
        return f"{roll.who} rolls {roll.ability}{purpose}. {outcome}."
    (first, dice), *others = roll.pool
    size = sum(count for _, count in roll.pool)
    pool = "".join(f"{signed(count)} {source}" for source, count in others)
    pool = f" ({dice}{pool})" if others else " (bought: one die)" if first == "bought" else ""
    counts = (
        f", and the {'highest' if size > 0 else 'lower'} is {roll.counts}" if roll.faces[1:] else ""
    )
    return (
        f"{roll.who} rolls {roll.ability}{purpose}{pool}: "
        f"{', '.join(map(str, roll.faces))}{counts}. {outcome}."
    )


def _downtime(event: Event) -> str | None:
    match event:
        case events.TownReached():
            return ""
        case events.NoMarket():
            return "There is no market here."
        case events.ActivityBought(who):
            return f"{who} bought this activity for a coin."
        case events.Restocked(who, items):
            return f"{who} restocks, and has {listed(items) or 'nothing'} on hand."
        case events.Trained(who):
            return f"{who} trains."
        case events.WorkUnpaid(who):
            return f"The pay is the GM's say: ledger gain {quoted(who)} coins N"
        case events.ProjectStarted(name):
            return f"Work on {name} has started."
        case events.Enchanted(who, item, path):
            return f"{who} enchants {item} with {path}."
        case events.EnchantmentEnded(who, item, faded):
            return f"{who}'s enchanted {item} {'fades' if faded else 'is used'}."
        case events.AssetAcquired(asset):
            return f"The party has {asset} until the next downtime."
        case events.CameToNothing():
            return "Nothing comes of it."
    return None


tell = narration.telling(_sheet, _downtime, downtime.tell, equipment.tell)
explain = narration.explaining(
    {
        events.Rolled: (
            "A d6 is rolled for each point, and the highest counts; with no dice, the lower "
            "of two. Moderate harm takes one die off. What each face means is a house value: "
            "see ledger settings."
        ),
        events.Harmed: (
            "Harm fills the first free box of its level, or else the next free one to its right."
        ),
        events.WoundsMoved: (
            "Recovery moves every wound left: 3 boxes on a critical, 2 on a full success, "
            "1 on a partial. A wound that leaves the bar is healed."
        ),
        events.ActivityBought: (
            "A further activity costs 1 coin, and any roll for it uses exactly one d6."
        ),
        events.Restocked: (
            "Restocking empties the equipment on hand, then fills it up to the rating."
        ),
        events.Enchanted: "An enchanted item is used once, or fades when the next downtime starts.",
    }
)
