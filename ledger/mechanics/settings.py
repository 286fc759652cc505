"""Handles a campaign's settings, or house rules: how they are declared, parsed and changed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from ledger.core import limits
from ledger.core.commands import START
from ledger.core.refusals import Refusal
from ledger.core.text import listed, shortened
from ledger.core.usage import Ask
from ledger.core.vocabulary import Command, Event, Word
from ledger.mechanics.names import fold, match
from ledger.mechanics.table import SettingValue, Table


class Setting(Struct, frozen=True):
    """A house rule that a game declares.

    `parse` reads a typed value. For a bad one it raises a ValueError whose text says what is
    allowed, such as "true or false". The functions at the end of this module are such parsers, or
    return one.
    """

    name: str
    default: SettingValue
    parse: Callable[[str], SettingValue]
    help: str
    house: bool = False  # the default is the ledger's choice, since the game's author gives none


class ChangeSettings(Command, tag="settings"):
    """Change house rules from here on."""

    usage = START("settings KEY=VALUE...", "settings massive-damage=true")
    values: Annotated[
        dict[Word, Word], Ask("The rules to change.", shape="KEY=VALUE", label="setting")
    ]


class CampaignBegun(Event, tag="campaign-begun"):
    """A campaign's first event. It stores every setting, in case a release changes a default."""

    says = "{name} begins, a {title} campaign."
    name: str
    title: str
    settings: dict[str, SettingValue]

    def apply(self, table: Table) -> Table:
        return replace(table, campaign=self.name, settings=table.settings | self.settings)


class SettingsChanged(Event, tag="settings-changed"):
    settings: dict[str, SettingValue]

    def apply(self, table: Table) -> Table:
        return replace(table, settings=table.settings | self.settings)

    def tell(self) -> str:
        rules = (f"{name}={spelled(value)}" for name, value in self.settings.items())
        return f"From here on, {listed(rules)}."


def parse_settings(known: Sequence[Setting], typed: Mapping[str, str]) -> dict[str, SettingValue]:
    """Return the typed settings under their full names and with parsed values, or refuse."""
    by_name = {setting.name: setting for setting in known}
    values = {}
    for key, text in typed.items():
        setting = by_name[match(key, by_name, "setting")]
        try:
            values[setting.name] = setting.parse(text.strip())
        except ValueError as error:
            raise Refusal(
                f"{setting.name} cannot be {shortened(text)!r}.", f"Give it {error}."
            ) from None
    return values


def spelled(value: SettingValue) -> str:
    """Return a setting's value as it would be typed."""
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value)


def yes_or_no(text: str) -> bool:
    if fold(text) in ("true", "yes", "on", "1"):
        return True
    if fold(text) in ("false", "no", "off", "0"):
        return False
    raise ValueError("true or false")


def number(least: int, most: int = limits.NUMBER) -> Callable[[str], int]:
    """Return a parser for a whole number in this range."""

    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ValueError(f"a whole number from {least} to {most:,}")
        return int(text)

    return parse


def numbers(count: int, most: int = limits.NUMBER) -> Callable[[str], tuple[int, ...]]:
    """Return a parser for `count` whole numbers, separated by commas, slashes or spaces."""

    def parse(text: str) -> tuple[int, ...]:
        parts = text.replace(",", " ").replace("/", " ").split()
        if len(parts) != count or not all(part.isdecimal() and int(part) <= most for part in parts):
            raise ValueError(f"{count} whole numbers up to {most:,}, with commas between them")
        return tuple(map(int, parts))

    return parse


def one_of(*choices: str) -> Callable[[str], str]:
    """Return a parser for one of these words."""

    def parse(text: str) -> str:
        if fold(text) not in choices:
            raise ValueError(" or ".join(choices))
        return fold(text)

    return parse


def or_none(parse: Callable[[str], SettingValue]) -> Callable[[str], SettingValue]:
    """Return a parser that also accepts "none" or nothing, as None."""
    return lambda text: None if fold(text) in ("", "none") else parse(text)
