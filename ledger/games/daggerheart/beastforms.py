"""Looks up the Beastform that a character enters, and builds one that is made from others."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from ledger.games.daggerheart import lookups
from ledger.games.daggerheart.stat_blocks import DIE_SIZES, Beastform, FormRecipe
from ledger.kit import Library, Listing, Refusal, counted, listed, names


def open_to(library: Library, tier: int) -> list[Listing[Beastform]]:
    """Return a tier's forms. Those made from others come first, as they do in a command."""
    forms = [each for each in library.listings("beastform") if each.numbers.tier <= tier]
    return sorted(forms, key=lambda each: not each.numbers.builds_on)


def looked_up(
    library: Library, typed: Sequence[str], tier: int
) -> tuple[tuple[str, ...], Beastform]:
    """Return the full names of a form and of those that it is made from, and its numbers."""
    if not typed:
        forms = [each.name for each in open_to(library, tier)]
        advice = (
            f"Name one of {listed(forms, 'or')}."
            if forms
            else "Add the list of them to the library."
        )
        raise Refusal("which Beastform?", advice)
    chosen, *parts = (
        lookups.require_listing(library, name, "beastform") for name in _apart(library, typed)
    )
    form: Beastform = chosen.numbers
    recipe = form.builds_on
    if len(parts) != (recipe.forms if recipe else 0):
        made_from = counted(recipe.forms, "other form") if recipe else "no other form"
        raise Refusal(
            f"{chosen.name} is made from {made_from}.", "Name each after it, with commas."
        )
    if recipe:
        form = _built(chosen.name, form, recipe, parts)
    return (chosen.name, *(part.name for part in parts)), form


def _apart(library: Library, typed: Sequence[str]) -> list[str]:
    """Split the first name from a second that follows it with no comma between them."""
    words = typed[0].split()
    for length in range(len(words), 0, -1):
        if names.abbreviation_matches(" ".join(words[:length]), library.names("beastform")):
            return list(
                filter(None, (" ".join(words[:length]), " ".join(words[length:]), *typed[1:]))
            )
    return list(typed)


def _built(
    name: str, form: Beastform, recipe: FormRecipe, parts: Sequence[Listing[Beastform]]
) -> Beastform:
    for part in parts:
        if part.numbers.tier > recipe.top_tier or part.numbers.builds_on:
            raise Refusal(
                f"{part.name} is of tier {part.numbers.tier}.",
                f"{name} is made from forms up to tier {recipe.top_tier}.",
            )
    base = parts[0].numbers
    if form.attack or base.attack is None:
        # A hybrid has numbers of its own. Its player keeps to as many of these as the book allows.
        advantages = dict.fromkeys(word for part in parts for word in part.numbers.advantages)
        offers = {
            feature: known
            for part in parts
            for feature, known in part.numbers.mechanics.items()
            if all(way.is_chosen for way in known.ways)
        }
        return replace(form, advantages=tuple(advantages), mechanics=offers)
    damage = (
        re.sub(r"(?<=d)\d+", _larger, base.attack.damage)
        if recipe.larger_die
        else base.attack.damage
    )
    bonuses = base.bonuses.plus(base.attack.trait, recipe.trait).plus("evasion", recipe.evasion)
    return replace(
        base,
        tier=form.tier,
        bonuses=bonuses.plus("damage", recipe.damage),
        attack=replace(base.attack, damage=damage),
        builds_on=recipe,
    )


def _larger(sides: re.Match[str]) -> str:
    return str(next((size for size in DIE_SIZES if size > int(sides[0])), sides[0]))
