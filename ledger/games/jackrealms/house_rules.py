"""Declares the settings of a Jackrealms campaign.

A setting with `house=True` is our own choice, for a rule that we could not find in the published
game.
"""

from ledger.games.jackrealms.state import OTHER_LIMBS, VITAL_LIMBS
from ledger.kit import Setting, fold, names, settings

REALMS_WITH_RULES = ("jackrooms", "dungeon")


def _parse_limbs(text: str) -> str:
    limbs = [fold(names.tidy(name)) for name in text.split(",")]
    all_limbs = [*VITAL_LIMBS, *limbs]
    if len(limbs) != len(OTHER_LIMBS) or len(set(all_limbs)) != len(all_limbs):
        raise ValueError("six different names, with commas between them")
    return ",".join(limbs)


def _parse_realm(text: str) -> str:
    """Accept any name, unless it looks like a misspelling of a realm that has its own rules.

    Such a misspelling would turn those rules off without anyone noticing.
    """
    name = fold(names.tidy(text))
    for realm in REALMS_WITH_RULES:
        if name != realm and name.startswith(realm[:5]):
            raise ValueError(f"{realm}, or a name that is less like it")
    return name


SETTINGS = (
    Setting(
        "realm",
        "jackrooms",
        _parse_realm,
        "Where the game is set. In the jackrooms, a rest readies only a starting item. In a "
        "dungeon, a round of downtime can move a stack. Any other realm has neither rule.",
    ),
    Setting(
        "limbs",
        ",".join(OTHER_LIMBS),
        _parse_limbs,
        "The six limbs that are not vital.",
        house=True,
    ),
    Setting(
        "dealer-draws-to",
        17,
        settings.number(2, 21),
        "The total at which the dealer stops drawing.",
        house=True,
    ),
    Setting(
        "win-pays",
        1,
        settings.number(0, 100),
        "A win's payout, as a multiple of the bet.",
        house=True,
    ),
    Setting(
        "tie",
        "push",
        settings.one_of("push", "loss", "win"),
        "The outcome when both hands are equal. A push returns the bet.",
        house=True,
    ),
    Setting(
        "bust-loses",
        True,
        settings.yes_or_no,
        "A player who busts loses, even if the dealer busts too.",
        house=True,
    ),
    Setting(
        "heal-lost",
        True,
        settings.yes_or_no,
        "The heal activity can improve a lost limb.",
        house=True,
    ),
)
