"""What can happen in Fallen Empire, and what it does to the state."""

from typing import Any

from msgspec.structs import replace

from ledger.games.fallen_empire.commands import Gain
from ledger.games.fallen_empire.state import (
    ABILITIES,
    TRACKS,
    Bar,
    Character,
    Service,
    Sheet,
    Table,
)
from ledger.kit import (
    Aside,
    Event,
    Quiet,
    RollEvent,
    Suggest,
    countdown_events,
    counted,
    equipment,
    fold,
    listed,
    signed,
    sync,
    tracks,
)

RESULTS = {
    "critical": "A critical success",
    "full": "A full success",
    "partial": "A partial success",
    "bad": "A bad outcome",
    "terrible": "A terrible outcome",
}
POOLS = (
    "A d6 is rolled for each point, and the highest counts; with no dice, the lower of two. "
    "What each face means is a house value in the settings."
)
ALL_HARM = "Moderate harm takes one die off, and so does each new lesser harm."
MODERATE_HARM = "Moderate harm takes one die off, and lesser harm none."
# For each activity that rolls: what it does, and which dice it rolls unless it is bought.
ROLL_RULES = {
    "": ("", ALL_HARM),
    "recover": (
        "Recover moves every wound left: 3 boxes on a critical, 2 on a full success and 1 on a "
        "partial. A terrible outcome adds a lesser harm.",
        "It rolls physical. A healer adds a die, and harm takes none off.",
    ),
    "relax": (
        "Relax clears as much stress as the die that counts shows.",
        f"It rolls mental or social. {MODERATE_HARM}",
    ),
    "meditate": (
        "Meditate clears as much burnout as the die that counts shows.",
        f"It rolls magical. {MODERATE_HARM}",
    ),
    "work": ("Work rolls an ability that fits the job. Its pay is the table's to set.", ALL_HARM),
    "project": (
        "Work on a project fills 5 boxes on a critical, 3 on a full success, 2 on a partial and 1 "
        "on a bad outcome.",
        ALL_HARM,
    ),
    "enchant": (
        "Enchant takes both the enchant path and the spell's.",
        f"It rolls magical. {ALL_HARM}",
    ),
    "acquire": ("Acquire rolls for the use of an asset until the next downtime.", ALL_HARM),
}


class CharacterAdded(Event, tag="character-added"):
    who: str
    joined: int
    sheet: Sheet
    coins: int = 0
    player: str = ""

    def apply(self, table: Table) -> Table:
        bar = (None,) * sum(self.sheet.harm)
        return table.joined_by(
            Character(
                self.who, self.joined, self.player, sheet=self.sheet, harm=bar, coins=self.coins
            )
        )

    def tell(self) -> str:
        sheet = _fields(self.sheet, self.coins, "", (*ABILITIES, "coins", "paths"))
        return f"{self.who} joins the party: {sheet}."


class SheetChanged(Event, tag="sheet-changed"):
    who: str
    changed: tuple[str, ...]
    sheet: Sheet
    harm: Bar
    coins: int
    player: str

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who]
        marked = {track: min(getattr(old, track), getattr(self.sheet, track)) for track in TRACKS}
        return table.with_character(
            self.who,
            sheet=self.sheet,
            harm=self.harm,
            coins=self.coins,
            player=self.player,
            **marked,
        )

    def tell(self) -> str:
        sheet = _fields(self.sheet, self.coins, self.player, self.changed)
        return f"{self.who}'s sheet now has {sheet}."


class Synced(sync.Synced, tag="synced"):
    def apply(self, table: Table) -> Table:
        values: sync.Values = dict(self.values)
        if not self.who:
            no_market = values.pop("market") == "no" if "market" in values else table.no_market
            said = dict.fromkeys(table.barred, "no") | values
            barred = tuple(kind for kind, possible in said.items() if possible == "no")
            return replace(table, no_market=no_market, barred=barred)
        old = table.characters[self.who]
        changes = {key: values.pop(key, getattr(old, key)) for key in (*TRACKS, "coins", "points")}
        changes["shaken"] = values.pop("penalty", old.shaken)
        changes["retired"] = values.pop("state", old.state) == "retired"
        return table.with_character(self.who, equipment=old.equipment | values, **changes)


class OnSheet(tracks.Moved):
    def unit(self) -> str:
        return self.what.removesuffix("s" if self.amount == 1 and self.what != "stress" else "")


class Marked(OnSheet, tag="marked"):
    verb = "marks"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, self.what, self.amount)


class Cleared(OnSheet, tag="cleared"):
    verb = "clears"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, self.what, -self.amount)


class Gained(Marked, tag="gained"):
    verb = "gains"


class Spent(Cleared, tag="spent"):
    verb = "spends"


class Harmed(Event, tag="harmed"):
    """`level` is that of the box it landed in, which may be worse than it was `dealt` as."""

    rule = "Harm fills the first free box of its level, or else the next free one to its right."
    milestone = True
    who: str
    wound: str
    box: int
    level: str
    dealt: str

    @property
    def landmark(self) -> str:  # type: ignore[override]
        return "fall" if self.level == "severe" else ""

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who]
        bar = (*old.harm[: self.box], self.wound, *old.harm[self.box + 1 :])
        return table.with_character(
            self.who, harm=bar, shaken=old.shaken + (self.level == "lesser")
        )

    def tell(self) -> str:
        pushed = f", since there is no room for it as {self.dealt}" * (self.level != self.dealt)
        shaken = " It takes a die off their next roll, if that is in this scene."
        told = f"{self.who} suffers {self.level} harm: {self.wound}{pushed}."
        return told + shaken * (self.level == "lesser")


class NoRoomForHarm(Aside, tag="no-room-for-harm"):
    milestone = True
    says = "{who} has no free box for the {wound}, so the GM decides."
    who: str
    wound: str


class WoundsMoved(Aside, tag="wounds-moved"):
    milestone = True
    who: str
    boxes: int
    harm: Bar
    healed: tuple[str, ...] = ()

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, harm=self.harm)

    def tell(self) -> str:
        if not self.healed and not any(self.harm):
            return f"{self.who} has no wounds to mend."
        if not self.boxes:
            return f"{self.who} is healed of {listed(self.healed)}."
        healed = f", which heals {listed(self.healed)}" if self.healed else ""
        return f"{self.who}'s wounds move {counted(self.boxes, 'box', 'boxes')} left{healed}."

    def explain(self) -> str:
        if self.boxes:
            return "A wound that leaves the bar is healed."
        return "This wound is mended on the GM's word. No rule was applied."


class Steadied(Quiet, tag="steadied"):
    """The scene's next roll has come, or the scene has ended."""

    says = ""
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, shaken=0)


class Rolled(RollEvent, tag="rolled"):
    """`pool` is how the dice were counted. `reading` is set where the table gave the outcome."""

    ability: str
    outcome: str
    faces: tuple[int, ...] = ()
    counts: int | None = None
    pool: tuple[tuple[str, int], ...] = ()
    activity: str = ""
    reading: bool = False

    def facts(self) -> dict[str, Any]:
        return {"outcome": self.outcome, "total": self.counts}

    def aim(self) -> tuple[str, ...]:
        return self.ability, self.activity

    def explain(self) -> str:
        does, dice = ROLL_RULES[self.activity]
        is_pool = self.faces and "bought" not in dict(self.pool)
        return " ".join(filter(None, (does, dice, POOLS) if is_pool else (does,)))

    def tallies(self) -> dict[str, str]:
        return {"Outcomes": self.outcome.title()}

    def tell(self) -> str:
        purpose = (
            f" to {self.activity.replace('project', 'work on a project')}" if self.activity else ""
        )
        outcome = RESULTS[self.outcome] + (", as the table reads it" if self.reading else "")
        if not self.faces:
            # Nothing here says whether an activity was bought, so its ability is not named.
            return f"{self.who} rolls{purpose or f' {self.ability}'}. {outcome}."
        (first, dice), *others = self.pool
        if first == "bought":
            return f"{self.who} rolls a fortune die{purpose} (bought): {self.faces[0]}. {outcome}."
        size = sum(count for _, count in self.pool)
        pool = "".join(f"{signed(count)} {source}" for source, count in others)
        pool = f" ({dice}{pool})" if others else ""
        counts = (
            f", and the {'highest' if size > 0 else 'lower'} is {self.counts}"
            if self.faces[1:]
            else ""
        )
        return (
            f"{self.who} rolls {self.ability}{purpose}{pool}: "
            f"{', '.join(map(str, self.faces))}{counts}. {outcome}."
        )


class TownReached(Quiet, tag="town-reached"):
    """What the last downtime gave is gone, and this one's market is open or not."""

    says = ""
    no_market: bool = False

    def apply(self, table: Table) -> Table:
        return replace(
            table, assets=(), markets=(), healers=(), no_market=self.no_market, barred=()
        )


class NoMarket(Aside, tag="no-market"):
    says = "There is no market here."
    rule = "Away from a market, Restock needs traders or the like, which someone has to acquire."


class RuledOut(Aside, tag="ruled-out"):
    says = "The GM rules out {kinds}."
    rule = "The GM decides which activities the place and the circumstances allow."
    kinds: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, barred=self.kinds)


class ActivityBought(Aside, tag="activity-bought"):
    says = "{who} pays a coin for one more activity: {kind}."
    milestone = True
    rule = "A further activity costs 1 coin, and any roll for it uses exactly one d6."
    who: str
    kind: str


class Restocked(Event, tag="restocked"):
    rule = "Restocking empties the equipment on hand, then fills it up to the rating."
    milestone = True
    who: str
    items: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, equipment=dict.fromkeys(self.items, equipment.READY))

    def tell(self) -> str:
        return f"{self.who} restocks, and has {listed(self.items) or 'nothing'} on hand."


class Trained(Event, tag="trained"):
    says = "{who} trains."
    rule = "Train gives 1 character point, and cannot be bought."
    who: str


class WorkUnpaid(Aside, tag="work-unpaid"):
    says = "The coins that {who} gains for it are the GM's say."
    who: str

    def suggests(self) -> tuple[Suggest, ...]:
        return (Suggest(Gain, "To pay", who=self.who, resource="coins", amount=...),)


class ProjectStarted(countdown_events.CountdownEvent, tag="project-started"):
    """The asset that a project needed was at hand, and is needed no more."""

    says = "Work on {countdown} has started."
    rule = "An asset that a project needs has to be at hand for its first work only."

    def apply(self, table: Table) -> Table:
        return table.with_countdown(self.countdown, needs="")


class Enchanted(Aside, tag="enchanted"):
    says = "{who} enchants {item} with {path}."
    rule = "An enchanted item is used once, or fades when the next downtime starts."
    milestone = True
    who: str
    item: str
    path: str

    def apply(self, table: Table) -> Table:
        return table.with_character(
            self.who, enchanted=(*table.characters[self.who].enchanted, self.item)
        )


class EnchantmentEnded(Aside, tag="enchantment-ended"):
    who: str
    item: str
    faded: bool = False

    def apply(self, table: Table) -> Table:
        items = list(table.characters[self.who].enchanted)
        items.remove(self.item)
        return table.with_character(self.who, enchanted=tuple(items))

    def tell(self) -> str:
        return f"{self.who}'s enchanted {self.item} {'fades' if self.faded else 'is used'}."


class AssetLost(Event, tag="asset-lost"):
    says = "The party no longer has {asset}."
    asset: str

    def apply(self, table: Table) -> Table:
        lists = {field: getattr(table, field) for field in ("assets", "markets", "healers")}
        kept = {field: tuple(e for e in names if e != self.asset) for field, names in lists.items()}
        return replace(table, **kept)


class AssetAcquired(Aside, tag="asset-acquired"):
    """Without `serves`, only an asset that is called market or healer is one."""

    rule = "A market opens Restock, and a healer adds a die to Recover. The GM says what is which."
    milestone = True
    asset: str
    serves: Service | None = None

    def apply(self, table: Table) -> Table:
        table, serves = AssetLost(self.asset).apply(table), self.serves or fold(self.asset)
        return replace(
            table,
            assets=tuple(sorted((*table.assets, self.asset))),
            markets=table.markets + (self.asset,) * (serves == "market"),
            healers=table.healers + (self.asset,) * (serves == "healer"),
        )

    def tell(self) -> str:
        is_plain = self.serves in (None, "neither", fold(self.asset))
        serves = "" if is_plain else f", as a {self.serves},"
        return f"The party has {self.asset}{serves} until the next downtime."


class CameToNothing(Aside, tag="came-to-nothing"):
    says = "Nothing comes of it."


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
