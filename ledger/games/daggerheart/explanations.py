"""The rule behind each event, in plain words for an audit."""

from ledger.core.vocabulary import Event
from ledger.games.daggerheart.events import death, features, foes, rests, rolls, sheet, tracks
from ledger.mechanics import narration

RULES: dict[type[Event], str] = {
    rolls.Attacked: "The GM's d20 and bonus hit at or above Evasion, and a natural 20 always hits. "
    "Advantage, as against someone Vulnerable, keeps the better of two.",
    rolls.RollKept: "A Tag Team keeps one of its two rolls. With Hope each gains 1; "
    "with Fear the GM gains 1 for each.",
    rolls.LeaderBacked: (
        "In a group action, each success adds 1 to the leader's roll, and each failure takes 1 off."
    ),
    rolls.TagTeamStarted: "Each player may start one Tag Team roll a session, for 3 Hope.",
    tracks.DamageTaken: (
        "Resistance halves damage, rounding up. It then marks 3 HP at or above the Severe "
        "threshold, 2 at or above Major, and 1 below that. Each Armor Slot marked saves 1 HP."
    ),
    tracks.ArmorUsed: "An Armor Slot saves 1 HP of the hit just taken.",
    tracks.StressOverflowed: "Stress that does not fit marks 1 HP, however much is left over.",
    rests.MoveMade: (
        "A short rest's move clears 1d4 plus the mover's tier, and a long rest's clears all. "
        "Preparing gives 1 Hope, or 2 each together. Moves land when the rest finishes."
    ),
    rests.RestFinished: (
        "The GM gains 1d4 Fear at a rest's end, plus the party's size after a long one."
    ),
    rests.RestInterrupted: (
        "An interrupted short rest gives nothing. "
        "An interrupted long one gives a short rest's benefits."
    ),
    death.Fell: "Marking the last HP calls for a death move.",
    death.DeathAvoided: (
        "Avoiding death gives a scar if the Hope Die is at or under the character's level."
    ),
    death.RiskedItAll: (
        "Equal dice clear all HP and Stress. With Hope higher, that die is divided between "
        "HP and Stress. With Fear higher, the character dies."
    ),
    death.ScarGained: "A scar crosses out a Hope slot for good, with any Hope in it.",
    death.Spared: "A feature took the place of the death move.",
    features.CardRecalled: (
        "Recalling a card is free in a rest, and otherwise marks its recall cost in Stress."
    ),
    sheet.CharacterAdded: (
        "Each character added before the first action roll or rest gives the GM 1 Fear."
    ),
    sheet.CharacterSynced: "These values are the GM's word. No rule was applied.",
    sheet.TableSynced: "These values are the GM's word. No rule was applied.",
    foes.FoeDefeated: "An adversary is defeated at its last HP.",
}


def explain(event: Event) -> str:
    if isinstance(event, rolls.Rolled):
        return _roll(event)
    if isinstance(event, tracks.DamageTaken) and (limits := event.thresholds):
        return (
            f"{RULES[type(event)]} {event.who}'s thresholds were {limits.major} and "
            f"{limits.severe}."
        )
    return narration.explaining(RULES)(event)


def _roll(roll: rolls.Rolled) -> str:
    if roll.outcome == "critical":
        verdict = "Equal dice are a critical success, whatever the total."
    else:
        verdict = "A roll succeeds when its total is at or above the difficulty."
    if roll.reaction:
        return f"{verdict} A reaction roll gives no Hope or Fear."
    if roll.outcome == "critical":
        return f"{verdict} The roller gains 1 Hope and clears 1 Stress."
    return (
        f"{verdict} A higher Hope Die gives the roller 1 Hope; "
        "a higher Fear Die gives the GM 1 Fear."
    )
