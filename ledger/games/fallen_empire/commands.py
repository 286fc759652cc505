"""Declares the commands of Fallen Empire. A command's docstring is its help."""

from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.fallen_empire.markets_and_healers import guess_service
from ledger.games.fallen_empire.state import Service, Table
from ledger.kit import (
    PLAYERS,
    Ask,
    Command,
    Count,
    CountdownName,
    Event,
    Matcher,
    Named,
    NewName,
    RelativeNumber,
    Section,
    Who,
    Word,
    characters,
    countdowns,
    downtime,
    equipment,
    fold,
    hooks,
    relative_numbers,
    sync,
    tracks,
)

EndDowntime = downtime.EndDowntime

PARTY = Section("the party")
ROLLS = Section("rolls and harm")

Ability = Annotated[Word, Named("ability"), Ask("The ability.", shape="ABILITY", title="Ability")]
Outcome = Annotated[
    Word,
    Named("outcome"),
    Ask(
        "The outcome, if the table decides it itself.",
        "-o",
        gm=True,
        title="The table's own outcome",
    ),
]
Rating = Annotated[int, Meta(ge=0, le=5)] | RelativeNumber | None
Boxes = Annotated[int, Meta(ge=0, le=99)] | RelativeNumber
ServesAs = Annotated[
    Service | None,
    Ask("What the GM says the asset serves as.", "--as", label="service", title="It serves as"),
]
Bonus = Annotated[
    int,
    Meta(ge=-99, le=99),
    Ask("Extra dice, or fewer if it is negative.", "-b", title="Extra dice"),
]


class SheetFields(characters.OnSheet, kw_only=True):
    """The options that `add` and `set` share."""

    physical: Annotated[Rating, Ask("From 0 to 5.", title="Physical")] = None
    mental: Annotated[Rating, Ask("From 0 to 5.", title="Mental")] = None
    social: Annotated[Rating, Ask("From 0 to 5.", title="Social")] = None
    magical: Annotated[Rating, Ask("From 0 to 5.", title="Magical")] = None
    coins: Annotated[Count | RelativeNumber | None, Ask("Coins.")] = None
    stress: Annotated[Boxes | None, Ask("Boxes of stress.")] = None
    burnout: Annotated[Boxes | None, Ask("Boxes of burnout.")] = None
    harm: Annotated[
        tuple[Boxes, Boxes, Boxes] | None,
        Ask("Boxes of lesser, moderate and severe harm.", shape="L/M/S", title="Harm bar"),
    ] = None
    equipment: Annotated[
        Boxes | None, Ask("How many items can be on hand.", title="Equipment rating")
    ] = None
    paths: Annotated[
        tuple[NewName, ...],
        Ask("A path of magic.", "--path", "PATH", title="Paths of magic to learn"),
    ] = ()


class Add(SheetFields, tag="add"):
    """Add a character. Any number that you leave out takes its default from `settings`."""

    usage = PARTY("add NAME", "add Oda --physical 2 --mental 3 --coins 2")
    name: characters.Name

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        """Count a signed number from 0, since a new sheet has no old value to add it to."""
        command = matcher.match(self)
        zeros = dict.fromkeys(self.__struct_fields__, 0) | {"harm": (0, 0, 0)}
        return relative_numbers.as_values(command, command, **zeros)


class Set(SheetFields, tag="set"):
    """Change a character's sheet.

    Stress, burnout and harm set how many boxes there are. A path is added to those already known.
    A signed number, as in --coins +2, is added to the current value.
    """

    usage = PARTY("set NAME", "set oda --magical 2 --path enchant", by=PLAYERS)
    who: Who
    name: characters.OtherName = None


class Sync(sync.Sync, tag="sync"):
    """Set current values to match the paper sheet, without applying any rule.

    A character's keys are stress and burnout (the marked boxes), coins, points, penalty (the dice
    taken off their next roll), state (active or retired) and each item (ready or damaged). With no
    name, set market or an activity to yes or no, to say whether it is available.
    """

    usage = PARTY(
        sync.SYNC, "sync oda stress=3 rope=ready", "sync market=no", shorthand=sync.owner_and_values
    )


class Mark(tracks.OnTrack, tag="mark"):
    """Mark stress or burnout."""

    usage = PARTY("mark NAME TRACK [N]", "mark oda stress 2", by=PLAYERS)


class Clear(tracks.OnTrack, tag="clear"):
    """Clear stress or burnout."""

    usage = PARTY("clear NAME TRACK [N]", "clear oda burnout", by=PLAYERS)


class Gain(tracks.OnResource, tag="gain"):
    """Gain coins or character points."""

    usage = PARTY(
        f"gain {tracks.RESOURCE_SYNTAX}",
        "gain oda coins 3",
        by=PLAYERS,
        shorthand=tracks.parse_resource_words,
    )


class Spend(tracks.OnResource, tag="spend"):
    """Spend coins or character points."""

    usage = PARTY(
        f"spend {tracks.RESOURCE_SYNTAX}",
        "spend oda points",
        by=PLAYERS,
        shorthand=tracks.parse_resource_words,
    )


class AddItem(equipment.NewItem, tag="item-add"):
    """Add an item to the equipment on hand, up to the equipment rating."""

    usage = PARTY("item add NAME ITEM...", "item add oda rope", by=PLAYERS)


class DamageItem(equipment.OnItem, tag="item-damage"):
    """Damage an item. It counts against the equipment rating until a restock."""

    usage = PARTY("item damage NAME ITEM...", "item damage oda rope", by=PLAYERS)


class UseItem(equipment.OnItem, tag="item-use"):
    """Use up an item, such as an enchanted one."""

    usage = PARTY("item use NAME ITEM...", "item use oda scroll", by=PLAYERS)


class DropItem(equipment.OnItem, tag="item-drop"):
    """Drop an item."""

    usage = PARTY("item drop NAME ITEM...", "item drop oda rope", by=PLAYERS)


class Roll(Command, tag="roll"):
    """Roll a d6 for each point of an ability. The highest die counts."""

    usage = ROLLS(
        "roll NAME ABILITY [FACES...]",
        "roll oda mental",
        "roll oda physical 6,3",
        by=PLAYERS,
        rolls=True,
    )
    who: Who
    ability: Ability
    bonus: Bonus = 0
    outcome: Outcome | None = None


class Harm(hooks.HappensOnce, tag="harm"):
    """Take a wound. It fills the first free box of its level, or the next one to the right."""

    usage = ROLLS("harm NAME LEVEL WOUND...", 'harm oda moderate "cracked ribs"', by=PLAYERS)
    who: Who
    level: Annotated[
        Word, Named("level of harm"), Ask("Lesser, moderate or severe.", title="How bad")
    ]
    wound: Annotated[NewName, Ask("What the wound is.")]

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        return [(self.who, f"wound {fold(self.wound)}")]


class Mend(Command, tag="mend"):
    """Take a wound off the harm bar, without a recovery roll."""

    usage = ROLLS("mend NAME WOUND...", "mend oda cracked")
    who: Who
    wound: Annotated[Word, Named("wound"), Ask("The wound.", title="Wound")]


class AddCountdown(countdowns.AddCountdown, tag="countdown-add"):
    """Start a project, usually of 4 to 8 boxes, or any other countdown."""

    usage = downtime.DOWNTIME(
        "countdown add NAME START", "countdown add Map 8 --needs library", rolls=True
    )
    needs: Annotated[
        NewName | None, Ask("An asset that the party needs to begin the work.", shape="ASSET")
    ] = None


class StartDowntime(downtime.StartDowntime, tag="downtime-start"):
    """Start a downtime. The assets and enchantments from the previous one are lost."""

    usage = downtime.DOWNTIME("downtime start", "downtime start --upkeep 1")
    no_market: Annotated[
        bool, Ask("There is no market, until someone acquires one.", title="No market here")
    ] = False
    upkeep: Annotated[
        Count,
        Ask(
            "The coins that each character pays, or all that they have.",
            title="Upkeep, in coins each",
        ),
    ] = 0
    rule_out: Annotated[
        tuple[Annotated[Word, Named("activity")], ...],
        Ask("An activity that this place does not allow.", shape="KIND", title="Not possible here"),
    ] = ()


class AddAsset(Command, tag="asset-add"):
    """Give the party an asset until the next downtime, or change what an asset serves as."""

    usage = downtime.DOWNTIME("asset add ASSET...", "asset add caravan --as market")
    asset: Annotated[NewName, Ask("What it is called.")]
    serves: ServesAs = None

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        """Store what the asset serves as, so that no rule has to guess from its name."""
        command = matcher.match(self)
        return replace(command, serves=command.serves or guess_service(command.asset))


class RemoveAsset(Command, tag="asset-remove"):
    """Take an asset from the party."""

    usage = downtime.DOWNTIME("asset remove ASSET...", "asset remove caravan")
    asset: Annotated[Word, Named("asset"), Ask("The asset.")]


class Activity(Command, tag="activity"):
    """Take a downtime activity.

    KIND is recover, relax, meditate, restock, train, work, project, enchant or acquire.
    """

    usage = downtime.DOWNTIME(
        "activity NAME KIND",
        "activity oda recover --healer",
        "activity oda project --project map --ability mental",
        "activity oda meditate --buy",
        by=PLAYERS,
        rolls=True,
    )
    who: Who
    kind: Annotated[
        Word, Named("activity"), Ask("The activity.", label="activity", title="Activity")
    ]
    buy: Annotated[
        bool,
        Ask(
            "Pay 1 coin for an extra activity, rolled with one d6.",
            label="coin",
            title="Buy it for a coin",
        ),
    ] = False
    ability: Annotated[
        Ability | None,
        Ask("The ability to roll for relax, work, project or acquire.", "-a", title="Ability"),
    ] = None
    healer: Annotated[
        bool, Ask("Add a die to recover, for a healer's help.", title="A healer helps: +1 die")
    ] = False
    items: Annotated[
        tuple[NewName, ...],
        Ask("An item to restock or enchant.", "--item", "ITEM", "item", title="Items"),
    ] = ()
    project: Annotated[
        CountdownName | None, Ask("The project to work on.", "-p", title="Project")
    ] = None
    path: Annotated[
        Word | None, Named("path"), Ask("The path to enchant with.", title="The spell's path")
    ] = None
    asset: Annotated[NewName | None, Ask("The asset to acquire, such as a healer or traders.")] = (
        None
    )
    bonus: Bonus = 0
    outcome: Outcome | None = None
    serves: ServesAs = None

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        """Store what an acquired asset serves as, so that no rule has to guess from its name."""
        activity = matcher.match(self)
        if activity.kind == "acquire" and activity.asset and not activity.serves:
            return replace(activity, serves=guess_service(activity.asset))
        return activity

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        """Return whether this player may act. Only the GM may overrule what an asset serves as."""
        return self.who in own and self.serves in (
            None,
            guess_service(self.asset or ""),
        )
