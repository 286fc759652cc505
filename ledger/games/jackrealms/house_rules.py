"""The settings."""

from ledger.games.jackrealms.state import OTHER_LIMBS, VITALS
from ledger.kit import Setting, fold, names, settings


def _limbs(text: str) -> str:
    limbs = [fold(names.tidy(name)) for name in text.split(",")]
    if len({*limbs, *VITALS}) != len(OTHER_LIMBS + VITALS) or len(limbs) != len(OTHER_LIMBS):
        raise ValueError("six different names, with commas between them")
    return ",".join(limbs)


def _realm(text: str) -> str:
    """Any realm has a name, but a slip in one of the two with rules would quietly lose them."""
    name = fold(names.tidy(text))
    if near := next(
        (realm for realm in ("jackrooms", "dungeon") if realm != name and name[:5] == realm[:5]),
        None,
    ):
        raise ValueError(f"{near}, or a name that is less like it")
    return name


SETTINGS = (
    Setting(
        "realm",
        "jackrooms",
        _realm,
        "In the jackrooms, a rest readies only a starting item. In a dungeon, "
        "a round of downtime moves a stack. "
        "Any other name has neither rule.",
    ),
    Setting(
        "limbs", ",".join(OTHER_LIMBS), _limbs, "The six limbs that are not vital.", house=True
    ),
    Setting(
        "dealer-draws-to",
        17,
        settings.number(2, 21),
        "The total at which the dealer stops.",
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
        "What equal hands come to. A push returns the bet.",
        house=True,
    ),
    Setting(
        "bust-loses",
        True,
        settings.yes_or_no,
        "A player's bust loses even if the dealer busts.",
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
