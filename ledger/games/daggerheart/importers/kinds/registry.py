"""The kinds that can be read, by the names of their shelves."""

from ledger.games.daggerheart.importers.kinds import adversary, armor, card, character_class, weapon

# An entry of the SRD that fits several kinds is taken to be the first of them.
KINDS = {
    "adversary": adversary.KIND,
    "weapon": weapon.KIND,
    "armor": armor.KIND,
    "class": character_class.KIND,
    "card": card.KIND,
}
