"""The help of the catalogue's commands."""

from collections.abc import Iterable, Sequence

import click

from ledger.core.usage import Field, fields_of
from ledger.kit.catalogue import Common, Verb
from ledger.kit.views import View


def help_for(verbs: Sequence[Verb], views: Iterable[View] = ()) -> str:
    page, verb = click.HelpFormatter(max_width=80), verbs[0]
    if verbs[1:]:
        page.write_usage(f"ledger {(first := verb.name.split()[0])}", "...")
        listed = [(each.usage.syntax, summary(each.help)) for each in verbs]
        listed += [(each.words, each.help) for each in views if each.words.split()[0] == first]
        with page.section("Commands"):
            page.write_dl(listed, col_max=34)
    else:
        page.write_usage("ledger", f"{verb.usage.syntax} [OPTIONS]")
        page.write_paragraph()
        with page.indentation():
            page.write_text(verb.help)
        with page.section("Options"):
            page.write_dl(rows([*verb.options, *fields_of(Common).values()]))
    write_examples(
        page, [each.usage.examples[0] for each in verbs] if verbs[1:] else verb.usage.examples
    )
    return page.getvalue()


def rows(fields: Iterable[Field]) -> list[tuple[str, str]]:
    return [
        (
            ", ".join(sorted(field.flags, key=lambda flag: flag[1] == "-"))
            + f" {field.shape}" * field.takes_a_value,
            field.ask.help + " Repeatable." * field.repeats + " For the GM." * field.is_gms,
        )
        for field in fields
        if field.ask
    ]


def write_examples(page: click.HelpFormatter, examples: Iterable[str]) -> None:
    with page.section("Example"):
        page.write("".join(f"  ledger {line}\n" for line in examples))


def summary(help: str) -> str:
    """Its first sentence."""
    return " ".join(help.partition("\n\n")[0].split()).partition(". ")[0].removesuffix(".") + "."
