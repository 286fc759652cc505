"""Daggerheart's events, in words. An event that needs none is told as ""."""

from ledger.core.text import counted, listed, sentence, signed
from ledger.core.vocabulary import Event
from ledger.games.daggerheart.events import death, features, foes, rests, rolls, sheet, tracks
from ledger.games.daggerheart.events.rolls import OUTCOMES
from ledger.games.daggerheart.state import TRACKS, DowntimeMove, Sheet
from ledger.mechanics import narration

SEVERITIES = ("nothing", "Minor", "Major", "Severe", "Massive")
PERIODS = {"rest": "rest", "long-rest": "long rest", "session": "session"}
UNTIL = {
    "": "",
    "rest": " until a rest",
    "long-rest": " until a long rest",
    "session": " until the session ends",
}


def gold(handfuls: int) -> str:
    parts = zip(
        (handfuls // 100, handfuls // 10 % 10, handfuls % 10),
        ("chest", "bag", "handful"),
        strict=True,
    )
    return listed(counted(count, unit) for count, unit in parts if count) or "none"


def gives(move: DowntimeMove) -> str:
    """What a downtime move will do when the rest finishes."""
    amount = "all" if move.amount is None else move.amount
    ally = "" if move.targets[:1] in ((), (move.who,)) else f" of {move.targets[0]}'s"
    match move.kind:
        case "tend":
            return f"clears {amount}{ally} HP"
        case "clear-stress":
            return f"clears {amount} Stress"
        case "repair":
            return f"clears {amount}{ally} Armor"
        case "prepare":
            return f"gives {amount} Hope" + (
                f" each to {listed(move.targets)}" if move.targets[1:] else ""
            )
    return "works on a project"


def _rolls(event: Event) -> str | None:
    match event:
        case rolls.Rolled():
            return _rolled(event)
        case rolls.TagTeamStarted(who, partner):
            return f"{who} starts a Tag Team roll with {partner}."
        case rolls.RollKept(roll, pair):
            total = "" if roll.total is None else f" of {roll.total}"
            return f"{listed(pair)} keep {roll.who}'s roll{total}. {OUTCOMES[roll.outcome]}."
        case rolls.TagTeamsRefreshed(names):
            return f"{listed(names)} can start a Tag Team roll again."
        case rolls.GroupActionStarted(who):
            return f"{who} leads a group action."
        case rolls.LeaderBacked(_, leader, bonus):
            return f"{leader}'s roll gets {bonus:+}."
        case rolls.CalledOff(what):
            return f"The {what} is called off."
        case rolls.RollHeld() | rolls.GroupActionEnded():
            return ""
        case rolls.Attacked(who, target, faces, kept, mod, evasion, outcome):
            of = f" (of {listed(faces)})" if faces[1:] else ""
            total = f"{signed(mod)} = {kept + mod}" if mod else ""
            result = {"critical": "A critical hit!", "hit": "A hit.", "miss": "A miss."}[outcome]
            return (
                f"{who or 'The GM'} attacks {target}: {kept}{of}{total} against Evasion "
                f"{evasion}. {result}"
            )
    return None


def _rolled(roll: rolls.Rolled) -> str:
    what = " ".join(filter(None, (roll.trait.title(), "to react" if roll.reaction else "")))
    if roll.faces:
        die = f" (d{roll.hope_die})" if roll.hope_die != 12 else ""
        terms = "".join(
            f"{signed(value) or ' + 0'} {source}".rstrip() for source, value in roll.terms
        )
        result = f"Hope {roll.faces[0]}{die} + Fear {roll.faces[1]}{terms} = {roll.total}"
    else:
        result = f"a called {'critical' if roll.total is None else roll.total}"
    against = "" if roll.against is None else f" against {roll.against}"
    turned = (
        f" (turned to {roll.turned.title()})" if roll.turned and roll.outcome != "critical" else ""
    )
    outcome = f" {OUTCOMES[roll.outcome]}{turned}." if roll.outcome else ""
    return f"{f'{roll.who} rolls {what}'.rstrip()}: {result}{against}.{outcome}"


def _tracks(event: Event) -> str | None:
    match event:
        case tracks.HopeGained(amount, lost, who=who):
            return _gain(who, "Hope", amount, lost)
        case tracks.FearGained(amount, lost):
            return _gain("The GM", "Fear", amount, lost)
        case tracks.FearSpent(amount):
            return f"The GM spends {amount} Fear."
        case tracks.GoldGained(amount, lost, who=who):
            over = (
                f" There is no room for {counted(lost, 'handful')} more, which is lost."
                if lost
                else ""
            )
            return f"{who} gains gold: {gold(amount)}.{over}"
        case tracks.GoldSpent(who, amount):
            return (
                f"{who} {'loses' if isinstance(event, tracks.GoldLost) else 'spends'} gold: "
                f"{gold(amount)}."
            )
        case tracks.Amounted(who, amount):
            return f"{who} {AMOUNTS[type(event)].format(amount)}."
        case tracks.StressOverflowed(who, left_over):
            return f"{who} has no room for {left_over} Stress, and marks 1 HP instead."
        case tracks.DamageTaken():
            return _damage(event)
        case tracks.ArmorUsed(who, hit):
            return (
                f"{who} marks an Armor Slot: {SEVERITIES[hit.due + 1]}, "
                f"cut to {SEVERITIES[hit.due]}."
            )
    return None


AMOUNTS: dict[type, str] = {
    tracks.HitPointsMarked: "marks {} HP",
    tracks.HitPointsCleared: "clears {} HP",
    tracks.StressMarked: "marks {} Stress",
    tracks.StressCleared: "clears {} Stress",
    tracks.ArmorMarked: "marks {} Armor",
    tracks.ArmorCleared: "clears {} Armor",
    tracks.HopeSpent: "spends {} Hope",
    tracks.HopeLost: "loses {} Hope",
}


def _gain(who: str, what: str, amount: int, lost: int) -> str:
    if not lost:
        return f"{who} gains {amount} {what}."
    if not amount:
        return f"{who}'s {what} is full, so {lost} is lost."
    return f"{who} gains {amount} {what}, and the {lost} past the top is lost."


def _damage(hit: tracks.DamageTaken) -> str:
    rolled = f" ({hit.working})" if hit.working not in ("", str(hit.dealt)) else ""
    cuts = ["halved" if hit.resisted else "", f"reduced by {hit.reduced}" if hit.reduced else ""]
    lessened = f", {listed(filter(None, cuts))} to {hit.taken}" if any(cuts) else ""
    told = f"{hit.who} takes {hit.dealt} {'direct ' if hit.direct else ''}damage{rolled}{lessened}"
    if not hit.severity:
        return f"{told}."
    armor = "armor" if hit.armor == 1 else f"{hit.armor} Armor Slots"
    cut = f", cut to {SEVERITIES[max(0, hit.severity - hit.armor)]} by {armor}" if hit.armor else ""
    return f"{told}: {SEVERITIES[hit.severity]}{cut}."


def _rests(event: Event) -> str | None:
    match event:
        case rests.RestBegun(_, True):
            return "It still counts as a short rest, with fresh moves."
        case rests.RestBegun(length):
            return f"The party begins a {length} rest."
        case rests.MoveMade(who, move, face, long):
            how = (" (an extra move)" if move.extra else "") + (
                " (as in a long rest)" if long else ""
            )
            if move.kind == "project":
                return f"{who} works on a project{how}."
            rolled = f"{face} + tier {(move.amount or 0) - face}, which " if face else "it "
            return f"{who} {MOVES[move.kind]}{how}: {rolled}{gives(move)} when the rest ends."
        case rests.RestFinished("long", face, party):
            return f"The long rest is over. Fear for the GM: {face} + {party} in the party."
        case rests.RestFinished(_, face):
            return f"The short rest is over. Fear for the GM: {face}."
        case rests.RestInterrupted(length, reason):
            return sentence(f"The {length} rest is interrupted{': ' if reason else ''}{reason}")
    return None


MOVES = {
    "tend": "tends to wounds",
    "clear-stress": "takes time to clear Stress",
    "repair": "repairs armor",
    "prepare": "prepares",
}


def _death(event: Event) -> str | None:
    match event:
        case death.Fell(who):
            return f"{who} is dying."
        case death.FellUnconscious(who):
            return f"{who} falls unconscious, and the situation worsens."
        case death.Woke(who):
            return f"{who} wakes."
        case death.Rose(who):
            return f"{who} is back on their feet."
        case death.Died(who):
            return f"{who} dies."
        case death.Retired(who, True):
            return (
                f"That was {who}'s last Hope slot, so they retire. "
                "Make time for a farewell at the session's end."
            )
        case death.Retired(who):
            return f"{who} retires."
        case death.Resurrected(who):
            return f"{who} returns from the dead."
        case death.BlazedOut(who, action):
            return (
                sentence(f"{who} goes out in a Blaze of Glory{': ' if action else ''}{action}")
                + " A critical success."
            )
        case death.Spared(who, hp):
            return f"{who} is spared the death move, and clears {hp} HP."
        case death.HopeDieSplit(who, hp, stress):
            return f"{who} divides the Hope Die: {hp} for HP and {stress} for Stress."
        case death.DeathAvoided(who, outcome, face, level, mod):
            total = f"{signed(mod)} = {face + mod}" if mod else ""
            unscarred = " No scar." if outcome == "no-scar" else ""
            return f"{who} avoids death: Hope Die {face}{total} against level {level}.{unscarred}"
        case death.RiskedItAll(who, outcome, hope, fear):
            result = (
                "A critical: all HP and Stress clear"
                if outcome == "critical"
                else f"{outcome.title()} is higher"
            )
            return f"{who} risks it all: Hope {hope}, Fear {fear}. {result}."
        case death.ScarGained(who, text):
            return sentence(
                f"{who} gains a scar, and crosses out a Hope slot{': ' if text else ''}{text}"
            )
        case death.ScarHealed(who, _, text):
            return sentence(f"{who} heals a scar{': ' if text else ''}{text}")
    return None


def _sheet(event: Event) -> str | None:
    match event:
        case sheet.CharacterAdded(who, _, numbers, player):
            fields = ("level", "calling", *TRACKS, "thresholds", "evasion")
            given = [field for field in fields if getattr(numbers, field)] + (
                ["moves"] if numbers.moves != 2 else []
            )
            played = f", played by {player}" if player else ""
            return f"{who} joins the party{played}: {_fields(numbers, given, player)}."
        case sheet.SheetChanged(who, numbers, changed, player, levelling):
            shown = [field for field in changed if field != "level" or not levelling]
            return f"{who}'s sheet now says {_fields(numbers, shown, player)}." if shown else ""
        case sheet.LevelReached(who, level, tier):
            return f"{who} reaches level {level}, in tier {tier}."
        case sheet.ExperienceRemoved(who, name):
            return f"{who} no longer has the Experience {name}."
        case sheet.WentAway(who):
            return f"{who} is away, and out of the party meanwhile."
        case sheet.CameBack(who):
            return f"{who} is back with the party."
        case sheet.CharacterSynced(who, said) | foes.FoeSynced(who, said):
            return (
                f"On the GM's word, {who} has "
                f"{listed(f'{key}={value}' for key, value in said.items())}."
            )
        case sheet.TableSynced(said):
            return f"On the GM's word, {listed(f'{key}={value}' for key, value in said.items())}."
    return None


def _fields(numbers: Sheet, fields: list[str], player: str) -> str:
    limits = numbers.thresholds
    said = {
        "level": f"level {numbers.level}",
        "calling": numbers.calling,
        **{
            track: counted(getattr(numbers, track), f"{label} slot")
            for track, label in TRACKS.items()
        },
        "thresholds": f"thresholds {limits.major}/{limits.severe}" if limits else "",
        "unarmored": "no armor" if numbers.unarmored else "",
        "evasion": f"Evasion {numbers.evasion}",
        "moves": counted(numbers.moves, "downtime move"),
        "traits": ", ".join(f"{name.title()} {bonus:+}" for name, bonus in numbers.traits.items()),
        "experiences": ", ".join(
            f"{name} {bonus:+}" for name, bonus in numbers.experiences.items()
        ),
        "player": f"{player} as player",
    }
    return ", ".join(filter(None, (said[field] for field in fields)))


def _features(event: Event) -> str | None:
    match event:
        case features.FeatureAdded(who, name, uses, per):
            return f"{who} has {name}: {counted(uses, 'use')} per {PERIODS[per]}."
        case features.FeatureRemoved(who, name) | features.CardRemoved(who, name):
            return f"{who} no longer has {name}."
        case features.FeatureUsed(who, name):
            return f"{who} uses {name}."
        case features.FeaturesRefreshed(who, names):
            return f"Refreshed for {who}: {listed(names)}."
        case features.SessionRefreshed():
            return "A break in the session refreshes what is once per session."
        case features.EffectAdded(who, name, until):
            return f"{who} has the effect {name}{UNTIL[until]}."
        case features.EffectEnded(who, name):
            return f"{name} ends on {who}."
        case features.CardAdded(who, name, card):
            return (
                f"{who} adds {name} to their "
                f"{'vault, since the loadout is full' if card.vaulted else 'loadout'}."
            )
        case features.CardRecalled(who, name, free):
            return f"{who} recalls {name} from the vault{', free in a rest' if free else ''}."
        case features.CardVaulted(who, name):
            return f"{who} puts {name} in the vault."
        case features.Counted(who, name, count):
            return f"{who}'s count of {name} is {count}."
    return None


def _foes(event: Event) -> str | None:
    match event:
        case foes.FoesAppeared(names):
            return f"Into the scene: {listed(names)}."
        case foes.FoesLeft(names):
            return f"Out of the scene: {listed(names)}."
        case foes.FoeDefeated(who):
            return f"{who} is defeated."
        case foes.FoeRose(who):
            return f"{who} is back in the fight."
        case foes.FoesNumbered(names, numbers):
            limits = numbers.thresholds
            parts = [f"{numbers.hp.max} HP", f"{numbers.stress.max} Stress"]
            parts += [f"thresholds {limits.major}/{limits.severe}"] if limits else []
            parts += [] if numbers.difficulty is None else [f"difficulty {numbers.difficulty}"]
            return f"{'Each' if names[1:] else 'It'} has {listed(parts)}."
        case foes.FoeMarked(who, track, amount):
            return f"{who} {'marks' if amount > 0 else 'clears'} {abs(amount)} {TRACKS[track]}."
        case foes.FoeHit(_, severity):
            return f"{SEVERITIES[severity].capitalize()}."
        case foes.DifficultyUsed(who, difficulty):
            return f"{who}'s difficulty is {difficulty}."
    return None


tell = narration.telling(_rolls, _tracks, _rests, _death, _sheet, _features, _foes)
