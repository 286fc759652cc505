"""Marks a field in a button's form whose value replaces a whole list on a character's sheet."""

from collections.abc import Iterable


class Replaces(list[str]):
    """The current items of a list, used as the value of a field that the user still has to give.

    The form opens with these items filled in, so that sending it unchanged loses nothing. `label`
    is the input's label, and warns that any item which is left out will be lost.
    """

    def __init__(self, items: Iterable[str], label: str) -> None:
        super().__init__(items)
        self.label = label
