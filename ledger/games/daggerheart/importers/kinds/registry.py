"""Maps the name of each kind in the library, such as "weapon", to how it is read."""

from ledger.games.daggerheart.importers.kinds import adversary, armor, card, character_class, weapon

# An entry of the SRD that fits several kinds is taken to be the first of them.
KINDS = {
    "adversary": adversary.KIND,
    "weapon": weapon.KIND,
    "armor": armor.KIND,
    "class": character_class.KIND,
    "card": card.KIND,
}
