"""Events that add a character or change a playbook."""

from ledger.games.jackrealms.state import CONDITIONS, EFFORT, Character, Table
from ledger.kit import Event, equipment, listed, sync


class CharacterAdded(Event, tag="character-added"):
    who: str
    joined: int
    items: tuple[str, ...] = ()
    player: str = ""

    def apply(self, table: Table) -> Table:
        kit = dict.fromkeys(self.items, equipment.READY)
        return table.joined_by(
            Character(self.who, self.joined, self.player, equipment=kit, started_with=self.items)
        )

    def tell(self) -> str:
        return f"{self.who} joins the team, with {listed([f'{EFFORT} effort', *self.items])}."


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
        old = table.characters[self.who]
        changes = {key: values.pop(key, getattr(old, key)) for key in ("effort", "questions")}
        state = values.pop("state", old.state)
        changes["injuries"] = tuple(
            CONDITIONS.index(values.pop(limb, CONDITIONS[injury]))
            for limb, injury in zip(table.limbs, old.injuries, strict=True)
        )
        changes |= {"dead": state == "dead", "retired": state == "retired"}
        return table.with_character(self.who, equipment=old.equipment | values, **changes)

    def tell(self) -> str:
        return f"On the dealer's word, {self.who} has {sync.assigned(self.values)}."
