"""Events that add a character, name their player, or set values to match the paper sheet."""

from ledger.games.jackrealms.state import CONDITIONS, STARTING_EFFORT, Character, Table
from ledger.kit import Event, equipment, listed, sync


class CharacterAdded(Event, tag="character-added"):
    who: str
    joined: int  # the number of this entry
    items: tuple[str, ...] = ()
    player: str = ""

    def apply(self, table: Table) -> Table:
        character = Character(
            self.who,
            self.joined,
            self.player,
            equipment=dict.fromkeys(self.items, equipment.READY),
            started_with=self.items,
        )
        return table.joined_by(character)

    def tell(self) -> str:
        possessions = listed([f"{STARTING_EFFORT} effort", *self.items])
        return f"{self.who} joins the team, with {possessions}."


class PlayerNamed(Event, tag="player-named"):
    says = "{player} plays {who}."
    who: str
    player: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, player=self.player)


class Synced(sync.Synced, tag="synced"):
    rule = "These values are the dealer's word. No rule was applied."

    def apply(self, table: Table) -> Table:
        values: sync.Values = dict(self.values)
        character = table.characters[self.who]
        effort = values.pop("effort", character.effort)
        questions = values.pop("questions", character.questions)
        state = values.pop("state", character.state)
        injuries = list(character.injuries)
        for position, limb in enumerate(table.limbs):
            if limb in values:
                injuries[position] = CONDITIONS.index(values.pop(limb))
        return table.with_character(
            self.who,
            effort=effort,
            questions=questions,
            injuries=tuple(injuries),
            dead=state == "dead",
            retired=state == "retired",
            equipment=character.equipment | values,  # the remaining keys are items
        )

    def tell(self) -> str:
        return f"On the dealer's word, {self.who} has {sync.describe_values(self.values)}."
