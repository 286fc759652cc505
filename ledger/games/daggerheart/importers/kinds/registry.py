"""Maps the name of each kind in the library, such as "weapon", to how it is read."""

from ledger.games.daggerheart.importers.kinds import (
    adversary,
    armor,
    beastform,
    card,
    character_class,
    environment,
    heritage,
    loot,
    subclass,
    weapon,
)

# An entry of the SRD that fits several kinds is taken to be the first of them.
KINDS = {
    "adversary": adversary.KIND,
    "weapon": weapon.KIND,
    "armor": armor.KIND,
    "class": character_class.KIND,
    "card": card.KIND,
    "subclass": subclass.KIND,
    "community": heritage.COMMUNITY,
    "ancestry": heritage.ANCESTRY,
    "beastform": beastform.KIND,
    "consumable": loot.CONSUMABLE,
    "item": loot.ITEM,
    "environment": environment.KIND,
}
