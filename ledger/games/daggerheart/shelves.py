"""The kinds of thing that a Daggerheart library holds."""

from ledger.games.daggerheart import stat_blocks
from ledger.mechanics.library import Shelf

SHELVES = {
    "adversary": Shelf(stat_blocks.StatBlock, secret=True),
    "weapon": Shelf(stat_blocks.Weapon),
    "armor": Shelf(stat_blocks.Armor),
    "class": Shelf(stat_blocks.Calling),
    "card": Shelf(stat_blocks.PrintedCard),
}
