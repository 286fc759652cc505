"""For an offer whose answer takes the place of a whole list on a sheet."""

from collections.abc import Iterable


class Replaces(list[str]):
    """A field that is still to be given, with what the list holds now.

    Its form opens with these filled in, so that sending it untouched loses nothing. `label` tells
    whoever fills it in that the rest will go.
    """

    def __init__(self, held: Iterable[str], label: str) -> None:
        super().__init__(held)
        self.label = label
