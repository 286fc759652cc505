"""`-c` and LEDGER_CAMPAIGN choose the campaign."""

from tests.support.driver import ledger


def test_the_campaign_is_the_option_then_the_variable_then_the_only_file(monkeypatch):
    assert "ledger new NAME" in ledger("status").said
    ledger('new "Les Écumeurs"')
    assert "Les Écumeurs" in ledger("status").said
    ledger("new Other")
    assert "several campaigns" in ledger("status").said
    monkeypatch.setenv("LEDGER_CAMPAIGN", "other.ledger")
    assert ledger("status").out.startswith("Other")
    assert ledger("status -c les-écumeurs.ledger").out.startswith("Les")
