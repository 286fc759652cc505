"""The help for a command, or for a family of commands that start with the same word."""

from collections.abc import Iterable, Iterator, Sequence

from ledger.core.usage import Field
from ledger.kit.catalogue import Verb
from ledger.kit.report import Block, Gap, Heading, Line, Row, Rows, Verbatim


def report(verbs: Sequence[Verb], common_options: Iterable[Field]) -> Iterator[Block]:
    if len(verbs) > 1:
        yield from _of_a_family(verbs)
        examples: Sequence[str] = [verb.usage.examples[0] for verb in verbs]
    else:
        yield from _of_one(verbs[0], common_options)
        examples = verbs[0].usage.examples
    yield Gap()
    yield Heading("Example:")
    yield from (Verbatim(f"  ledger {line}") for line in examples)


def _of_a_family(verbs: Sequence[Verb]) -> Iterator[Block]:
    yield Line(f"ledger {verbs[0].name.split()[0]} ...", lead="Usage:")
    yield Gap()
    yield Heading("Commands:")
    yield Rows(tuple(Row(verb.usage.syntax, (summary(verb.help),)) for verb in verbs), indent=1)


def _of_one(verb: Verb, common_options: Iterable[Field]) -> Iterator[Block]:
    yield Line(f"ledger {verb.usage.syntax} [OPTIONS]", lead="Usage:")
    for paragraph in verb.help.split("\n\n"):
        yield Gap()
        yield Line(" ".join(paragraph.split()), indent=1)
    yield Gap()
    yield Heading("Options:")
    options = options_in_words([*verb.options, *common_options])
    yield Rows(tuple(Row(flags, (meaning,)) for flags, meaning in options), indent=1)


def options_in_words(fields: Iterable[Field]) -> Iterator[tuple[str, str]]:
    """Yield how each option is typed, and what it means."""
    for field in fields:
        if field.ask is None:
            continue
        short_first = sorted(field.flags, key=lambda flag: flag.startswith("--"))
        typed, meaning = ", ".join(short_first), field.ask.help
        if field.ask.typing:
            meaning += f" {field.ask.typing}"
        if field.takes_a_value:
            typed += f" {field.shape}"
        if field.repeats:
            meaning += " Repeatable."
        if field.gm_only:
            meaning += " For the GM."
        yield typed, meaning


def summary(help: str) -> str:
    """Return the first sentence of a command's help."""
    first_paragraph = " ".join(help.partition("\n\n")[0].split())
    return first_paragraph.partition(". ")[0].removesuffix(".") + "."
