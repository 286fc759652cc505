"""The options that several queries have."""

from typing import Annotated

from msgspec import Meta

from ledger.core.usage import Ask

Positive = Annotated[int, Meta(ge=1)]
SessionNumber = Annotated[int | None, Ask("Only this session.")]
Roller = Annotated[str | None, Ask("Only this person's rolls.", shape="NAME", names="character")]
