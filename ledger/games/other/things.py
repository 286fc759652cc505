"""Conditions and things carried. They are only names, and change no roll."""

from typing import Annotated

from ledger import kit
from ledger.games.other.rolls import PLAY
from ledger.games.other.state import Anyone, Table
from ledger.kit import PLAYERS, Ask, Events, Turn, decides, equipment


class AddCondition(kit.Command, tag="condition-add"):
    """Put a condition on someone, until it is removed."""

    usage = PLAY("condition add NAME CONDITION...", "condition add mira soaked", by=PLAYERS)
    who: Anyone
    condition: Annotated[kit.NewName, Ask("What they are, as in: soaked", title="Condition")]
    also: kit.Also = ()


class RemoveCondition(AddCondition, tag="condition-remove"):
    """End a condition, or the state that a track gave."""

    usage = PLAY("condition remove NAME CONDITION...", "condition remove mira soak", by=PLAYERS)
    condition: Annotated[kit.Word, kit.Named("condition"), Ask("The condition.")]


class AddItem(equipment.NewItem, tag="item-add"):
    """Give a character something to carry. To count things, keep a track."""

    usage = PLAY("item add NAME ITEM...", "item add mira Lantern", by=PLAYERS)


class DropItem(equipment.OnItem, tag="item-drop"):
    """Take something off what a character carries."""

    usage = PLAY("item drop NAME ITEM...", "item drop mira lantern", by=PLAYERS)


class ConditionChanged(kit.Aside, kit.event_hooks.HasPlural, tag="condition-changed"):
    who: str
    condition: str
    ended: bool = False

    def apply(self, table: Table) -> Table:
        others = [each for each in table.holder(self.who).conditions if each != self.condition]
        conditions = others if self.ended else [*others, self.condition]
        return table.with_holder(self.who, conditions=tuple(conditions))

    def tell(self) -> str:
        return self.tell_of_several(self.who or "The table", "is")

    def tell_of_several(self, names: str, verb: str = "are") -> str:
        return f"{names} {verb} {'no longer ' if self.ended else ''}{self.condition}."


@decides(AddCondition)
@decides(RemoveCondition)
def change_condition(turn: Turn[Table], command: AddCondition) -> Events:
    is_ended = isinstance(command, RemoveCondition)
    conditions = turn.table.holder(command.who).conditions
    if not is_ended and kit.same_as(command.condition, conditions):
        raise kit.Refusal(f"{command.who} is {command.condition} already.", "Leave them out.")
    kit.names.require_room(len(conditions) + (not is_ended), "condition")
    yield ConditionChanged(command.who, command.condition, is_ended)


@decides(AddItem)
def add_item(turn: Turn[Table], command: AddItem) -> Events:
    carried = turn.table.characters[command.who].equipment
    yield equipment.ItemAdded(command.who, equipment.unused_name(command.item, carried))


@decides(DropItem)
def drop_item(turn: Turn[Table], command: DropItem) -> Events:
    yield equipment.ItemGone(command.who, command.item)
