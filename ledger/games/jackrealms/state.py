"""Defines the state of a Jackrealms campaign: its characters, with their hands and payouts.

Effort is the chips that a character bets. A stack is a countdown of chips for an obstacle or a
project. To scrounge is to search for items in downtime, and a new item won that way is a find.
"""

from ledger.kit import Value, downtime, equipment, playing_cards

VITAL_LIMBS = ("airways", "blood", "cranium", "guts", "sanity")  # losing one of these kills
OTHER_LIMBS = ("left-arm", "right-arm", "left-leg", "right-leg", "eyes", "ears")
# A limb's condition is stored as its position in this list.
CONDITIONS = ("fresh", "scuffed", "broken", "lost")
FRESH = CONDITIONS.index("fresh")
LOST = CONDITIONS.index("lost")
STARTING_EFFORT = 6
BLACKJACK = 21
PROJECT_SIZE_ADVICE = "6 chips if it is simple, and up to 12 if it is very hard"


def score(cards: tuple[str, ...]) -> int:
    """Return the total of a hand. Face cards count 10, and an ace 11 unless that would bust."""
    total = 0
    has_ace = False
    for card in cards:
        rank = playing_cards.rank(card)
        if rank == "A":
            has_ace = True
            total += 1
        else:
            total += int(rank) if rank.isdecimal() else 10
    # Two aces at 11 would always bust, so at most one of them is raised.
    if has_ace and total + 10 <= BLACKJACK:
        return total + 10
    return total


class Hand(Value):
    """A hand of blackjack, with the bet on it."""

    purpose: str  # "action", or the name of a downtime activity
    bet: int
    cards: tuple[str, ...] = ()  # the player's cards
    dealer: tuple[str, ...] = ()  # the dealer's cards. Until the reveal, only the face-up one
    payout: int | None = None  # what a win pays, if the command overrode the usual payout
    find: str = ""  # the new item that a scrounge is looking for
    action: str = ""  # what the character is doing, such as "treat"

    @property
    def opening_cards(self) -> tuple[str, ...]:
        """Return the three cards that were dealt first, which tell one hand from another."""
        return (*self.cards[:2], *self.dealer[:1])


class Payout(Value):
    """The winnings from a downtime activity that have not been used yet."""

    purpose: str  # "heal", "scrounge" or "plan"
    points: int
    find: str = ""  # the new item that a scrounge found


class Character(equipment.Equipped):
    effort: int = STARTING_EFFORT
    # Each limb's condition, in the order of `Table.limbs`. A setting can rename the limbs, so they
    # are not stored by name.
    injuries: tuple[int, ...] = (FRESH,) * len(VITAL_LIMBS + OTHER_LIMBS)
    dead: bool = False
    started_with: tuple[str, ...] = ()  # the items that they had when they joined
    scrounged: tuple[str, ...] = ()  # the items that are gone for good once they are spent
    hand: Hand | None = None  # the hand that they are playing
    payout: Payout | None = None
    questions: int = 0  # the questions that they may ask, from their plan or a teammate's
    unanswered: tuple[str, ...] = ()  # the questions that they have asked, oldest first
    # The finders whose scrounged item this character has received in this round of downtime. A
    # finder is identified by `joined` (the number of the entry that added them), which survives a
    # rename.
    finds: tuple[int, ...] = ()

    @property
    def state(self) -> str:
        return "dead" if self.dead else super().state

    @property
    def has_plan(self) -> bool:
        """Return whether they have won a plan that has not yet taken its chip off a stack."""
        return self.payout is not None and self.payout.purpose == "plan"

    @property
    def found_item(self) -> str:
        """Return the scrounged item that their payout can still give to teammates, or ""."""
        return self.payout.find if self.payout else ""

    @property
    def spent_items(self) -> tuple[str, ...]:
        return tuple(item for item, state in self.equipment.items() if state != equipment.READY)


class Table(downtime.DowntimeTable):
    version = 3

    characters: dict[str, Character] = {}
    wins: int = 0  # the hands won minus the hands lost, in this round's downtime activities
    # The `joined` of the character who last settled a hand or applied a payout. `ItemScrounged`
    # does not store who found the item, so its `apply` reads this field.
    finder: int = 0

    @property
    def limbs(self) -> tuple[str, ...]:
        """Return the names of all eleven limbs, starting with the vital ones."""
        return (*VITAL_LIMBS, *str(self.settings["limbs"]).split(","))

    @property
    def living(self) -> list[str]:
        """Return the names of the characters who are neither dead nor retired."""
        return [name for name, character in self.characters.items() if character.living]

    @property
    def team(self) -> list[str]:
        """Return the names of the living characters who are not away."""
        return [name for name, character in self.characters.items() if character.present]

    def is_project(self, stack: str) -> bool:
        """Return whether a stack of chips is a project. Any other stack is an obstacle."""
        return self.countdowns[stack].kind == "project"
