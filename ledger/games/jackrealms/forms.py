"""Words and fields that several of Jackrealms' forms share."""

from ledger.games.jackrealms.state import CONDITIONS, FRESH, VITAL_LIMBS, Character, Table

# What a hand's form keeps under "More options". Only the dealer's form has the payout.
REAL_CARDS = ("cards", "dealer", "payout")
HAND_LABELS = {
    "action": "The action, such as sneak or treat (optional)",
    "find": "A new item to look for. Leave it empty to ready spent items",
    "cards": "With real cards: the final hand, such as K, 9",
    "dealer": "With real cards: the dealer's final hand",
}


def limb_labels(table: Table, character: Character) -> dict[str, str]:
    """Return each limb's name with what matters when choosing it: "Guts (vital, scuffed)"."""
    labels = {}
    for limb, condition in zip(table.limbs, character.injuries, strict=True):
        remarks = ["vital"] if limb in VITAL_LIMBS else []
        if condition != FRESH:
            remarks.append(CONDITIONS[condition])
        name = limb.replace("-", " ").capitalize()
        labels[limb] = f"{name} ({', '.join(remarks)})" if remarks else name
    return labels
