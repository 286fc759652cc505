"""An entry reads the same whether it is decoded tag by tag or by the union of all tags."""

import pytest
from msgspec import Raw
from msgspec.structs import asdict

from ledger.core.envelope import Codec, Envelope, unwrap
from ledger.core.refusals import Refusal
from tests.support.driver import FROZEN, thawed


@pytest.fixture
def both_ways(monkeypatch):
    def codecs(game):
        for first in (10**6, 0):
            monkeypatch.setattr("ledger.core.envelope.TAG_BY_TAG", first)
            yield Codec(game.commands.values(), game.events.values(), game.revision)

    return codecs


def plain(step):
    """Each way has step and part classes of its own, which never compare equal."""
    fields = asdict(step)
    hidden, revised = fields.get("hidden"), fields.get("revised", ())
    return fields | {"hidden": hidden and plain(hidden), "revised": list(map(plain, revised))}


@pytest.mark.parametrize("name", sorted(path.stem for path in FROZEN.glob("*.ledger")))
def test_a_frozen_campaign_reads_the_same(name, both_ways, monkeypatch):
    with thawed(name).open() as campaign:
        lines = list(enumerate(campaign.export(gm=True), 1))
    by_tag, by_union = both_ways(campaign.game)
    expected = [plain(by_union.entry(n, unwrap(n, line))) for n, line in lines]
    # A sound entry must never need the union, or start-up would pay for it.
    monkeypatch.delattr("ledger.core.envelope._Decoder._by_union")
    assert [plain(by_tag.entry(n, unwrap(n, line))) for n, line in lines] == expected


@pytest.mark.parametrize(
    "fields",
    [
        '"command":null',
        '"command":{}',
        '"command":{"do":"fly"}',
        '"command":{"do":"redo","far":1}',
        '"command":{"do":"redo","do":"undo"}',
        '"command":{"is":"renamed","who":"a","name":"b"}',
        '"command":{"do":"redo"},"events":[{"do":"redo"}]',
        '"command":{"do":"redo"},"events":[{"is":"renamed","who":1,"name":"b"}]',
        '"command":{"do":"redo"},"revised":[{"n":1,"command":{"do":"fly"}}]',
    ],
)
def test_a_faulty_entry_is_refused_in_the_same_words(table, both_ways, fields):
    causes = set()
    with table.open() as campaign:
        for codec in both_ways(campaign.game):
            with pytest.raises(Refusal) as refused:
                codec.entry(2, Envelope("", Raw(f'{{"n":2,{fields}}}'), ()))
            causes.add(refused.value.cause)
    assert len(causes) == 1
