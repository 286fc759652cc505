"""The fields that several commands have."""

from typing import Annotated

from msgspec import Meta

from ledger.games.daggerheart.character import MOST_SLOTS
from ledger.games.daggerheart.state import Table
from ledger.kit import Ask, Command, CountdownName, Modifier, Named, Word

Trait = Annotated[Word, Named("trait"), Ask("The trait.", shape="TRAIT")]
Target = Annotated[
    Word,
    Named("character or adversary"),
    Ask("Who it is aimed at.", shape="TARGET", label="target"),
]
Adversary = Annotated[
    Word, Named("adversary"), Ask("The adversary.", shape="FOE", label="adversary")
]
ExperienceName = Annotated[Word, Named("Experience"), Ask("The Experience.", shape="EXPERIENCE")]
Size = Annotated[int, Meta(ge=0, le=MOST_SLOTS)]
Mod = Annotated[Modifier, Ask("A modifier.", "-m", label="modifier")]
Advantage = Annotated[bool, Ask("With advantage.", "--adv --advantage -a")]
Disadvantage = Annotated[bool, Ask("With disadvantage.", "--dis --disadvantage")]
Toward = Annotated[
    tuple[CountdownName, ...],
    Ask("Tick a progress or consequence countdown.", "--for -f", "COUNTDOWN"),
]
THRESHOLDS = Ask("Damage thresholds.", "-t", "MAJOR/SEVERE")


class OnTarget(Command):
    """Aimed at a character or an adversary. Players know an adversary by name alone."""

    who: Target

    def shown(self, table: Table) -> Command | None:
        return None if self.who in table.foes else self
