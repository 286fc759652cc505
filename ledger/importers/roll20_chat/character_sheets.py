"""Tidies the totals and the labels that Roll20's character sheets give their rolls."""

from ledger.importers.model import Roll


def set_total(roll: Roll, totals: list[float]) -> None:
    """Set a roll's total if there is one whole number. Otherwise keep the numbers as a remark.

    Some sheets always roll twice, and do not say which roll counted. Initiative may have a fraction
    as a tie-breaker, which is removed, so the roll must already have its label.
    """
    is_initiative = "init" in roll.label.lower()
    numbers = [int(total // 1) if is_initiative or total % 1 == 0 else total for total in totals]
    if len(numbers) == 1 and isinstance(numbers[0], int):
        roll.total = numbers[0]
    elif numbers:
        noun = "total" if len(numbers) == 1 else "totals"
        roll.remark = f"({noun}: {' and '.join(map(str, numbers))})"


def tidy_label(label: str) -> str:
    """Turn a label in capitals, such as STEALTH, into Stealth."""
    return label.title() if label.isupper() else label
