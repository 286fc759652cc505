"""A Jackrealms table."""

from ledger.kit import Value, downtime, equipment, playing_cards

VITALS = ("airways", "blood", "cranium", "guts", "sanity")
OTHER_LIMBS = ("left-arm", "right-arm", "left-leg", "right-leg", "eyes", "ears")
CONDITIONS = ("fresh", "scuffed", "broken", "lost")
LOST = len(CONDITIONS) - 1
EFFORT = 6
BLACKJACK = 21
PROJECT_SIZES = "6 chips if it is simple, and up to 12 if it is very hard"


def score(cards: tuple[str, ...]) -> int:
    """Faces count 10, and an ace 11 unless that would bust."""
    ranks = [playing_cards.rank(card) for card in cards]
    total = sum(1 if each == "A" else int(each) if each.isdecimal() else 10 for each in ranks)
    return total + 10 if "A" in ranks and total + 10 <= BLACKJACK else total


class Hand(Value):
    """A hand in play. Only the dealer's face-up card exists so far."""

    purpose: str  # "action", or a downtime activity
    bet: int
    cards: tuple[str, ...] = ()
    dealer: tuple[str, ...] = ()
    payout: int | None = None
    find: str = ""
    action: str = ""  # as in "treat"


class Payout(Value):
    """A win that is still to be applied."""

    purpose: str
    points: int
    find: str = ""


class Character(equipment.Equipped):
    effort: int = EFFORT
    # By place rather than by name, since a setting names the limbs.
    injuries: tuple[int, ...] = (0,) * len(VITALS + OTHER_LIMBS)
    dead: bool = False
    started_with: tuple[str, ...] = ()
    scrounged: tuple[str, ...] = ()
    hand: Hand | None = None
    payout: Payout | None = None
    questions: int = 0  # from a plan, their own or a teammate's
    finds: tuple[int, ...] = ()  # whose finds they have had in this round, by `joined`

    @property
    def state(self) -> str:
        return "dead" if self.dead else super().state

    @property
    def living(self) -> bool:
        return not (self.dead or self.retired)

    @property
    def has_plan(self) -> bool:
        """Whether a plan of theirs is still owed its chip."""
        return self.payout is not None and self.payout.purpose == "plan"

    @property
    def spent(self) -> tuple[str, ...]:
        return tuple(item for item, state in self.equipment.items() if state != equipment.READY)


class Table(downtime.DowntimeTable):
    version = 2

    characters: dict[str, Character] = {}
    wins: int = 0  # less losses, in this round of downtime
    finder: int = 0  # whose win is being shared out, by `joined`

    @property
    def limbs(self) -> tuple[str, ...]:
        return (*VITALS, *str(self.settings["limbs"]).split(","))

    @property
    def living(self) -> list[str]:
        return [name for name, each in self.characters.items() if each.living]

    def is_project(self, stack: str) -> bool:
        """Any other stack is an obstacle."""
        return self.countdowns[stack].kind == "project"

    @property
    def team(self) -> list[str]:
        """The living who are not away."""
        return [name for name, each in self.characters.items() if each.present]
