"""Events for readied and scrounged items."""

from typing import Any

from ledger.games.jackrealms.state import Table
from ledger.kit import Voice, equipment


class ItemReadied(equipment.ItemEvent, tag="item-readied"):
    says = "{who}'s {item} is ready again."
    milestone = True

    def apply(self, table: Table) -> Any:
        return self.with_state(table, equipment.READY)

    def for_a_recap(self) -> str:
        return ""


class ItemScrounged(equipment.ItemEvent, tag="item-scrounged"):
    says = "{who} has a scrounged {item}."
    landmark = "loot"
    milestone = True

    def apply(self, table: Table) -> Any:
        character = table.characters[self.who]
        table = table.with_character(
            self.who,
            scrounged=(*character.scrounged, self.item),
            finds=(*character.finds, table.finder),
        )
        return self.with_state(table, equipment.READY)

    def voice(self) -> Voice:
        return Voice.ASIDE


class ScroungedItemSpent(equipment.ItemEvent, tag="scrounged-item-spent"):
    says = "{who} spends the scrounged {item}, and it is gone for good."
    rule = "A scrounged item leaves the playbook when it is spent, and nothing brings it back."
    milestone = True

    def apply(self, table: Table) -> Any:
        character = table.characters[self.who]
        others = tuple(item for item in character.scrounged if item != self.item)
        table = table.with_character(self.who, scrounged=others)
        return self.with_state(table, None)

    def for_a_recap(self) -> str:
        return ""
