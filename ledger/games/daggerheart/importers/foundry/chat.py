"""Reads what the Daggerheart system adds to Foundry's chat: Duality Dice, titles and damage."""

from collections.abc import Iterator, Sequence
from typing import Any

from ledger.games.daggerheart.importers.foundry.fields import at
from ledger.kit.importing import FoundryChat, FoundryRoll, Json, decode_roll

DUALITY = ("Hope", "Fear")
DIE_CLASSES = {"HopeDie": "Hope", "FearDie": "Fear"}


class DaggerheartChat(FoundryChat):
    generic_titles = ("Duality Roll", "Reaction Roll", "Roll")
    # The last two are the advantage die and the disadvantage die.
    die_suffixes = {"h": "Hope", "f": "Fear", "a": "", "d": ""}
    text_export_note = (
        "A roll that starts with two d12s was read as Hope and then Fear. This export has no "
        "damage rolls, titles or sure criticals; a JSON log has them."
    )

    def title(self, message: Json) -> Any:
        return super().title(message) or at(message, "system.title")

    def rolls(
        self, message: Json, title: str, attached: list[FoundryRoll]
    ) -> Iterator[FoundryRoll]:
        """Add the damage or healing that the system keeps beside a message's rolls."""
        damage_rolls = dict(_damage_rolls(at(message, "system.damage")))
        for roll in attached:
            is_repeated_below = damage_rolls and roll.data.get("class") == "DamageRoll"
            if not is_repeated_below:
                yield roll
        effect = "healing" if at(message, "system.hasHealing") else "damage"
        for key, data in damage_rolls.items():
            damage_title = f"{title} {effect}" if title else effect.title()
            if not key.startswith(("main", "hitPoints")):
                damage_title += f" ({key.partition('.')[0]})"
            yield FoundryRoll(key, damage_title, data)

    def role(self, roll: Json, die: Json, position: int) -> str:
        # Early versions only put the Hope Die first and the Fear Die second. Later ones name them.
        role = ""
        if roll.get("class") == "DualityRoll" and position < len(DUALITY):
            role = DUALITY[position]
        return DIE_CLASSES.get(die.get("class", ""), role)

    def is_critical(self, roll: Json) -> bool:
        return bool(at(roll, "options.guaranteedCritical"))

    def leading_roles(self, terms: Sequence[str]) -> Sequence[str]:
        return DUALITY if list(terms[:2]) == ["1d12", "1d12"] else ()


def _damage_rolls(damage: object) -> Iterator[tuple[str, Json]]:
    """Yield each damage roll of a message, with a key that starts with the resource that it hits.

    The system keeps them under `main` and `resources`. Its first versions kept `parts` under the
    name of each resource.
    """
    if not isinstance(damage, dict):
        return
    for resource, stored in (damage | (damage.get("resources") or {})).items():
        is_roll = isinstance(stored, dict) or (isinstance(stored, str) and stored.startswith("{"))
        if resource == "resources" or not is_roll:
            continue
        roll = decode_roll(stored)
        parts = roll.get("parts") or ([roll] if "formula" in roll else [])
        for index, part in enumerate(parts):
            yield f"{resource}.{index}", decode_roll(part.get("roll") or part)
