"""No file is given a name that Windows refuses, or takes for a device or a hidden stream."""

import pytest

from ledger.core.file_names import portable
from ledger.web.uploads import _safe_file_name
from tests.support.driver import folder_contents, ledger
from tests.support.systems import posix_only


@pytest.mark.parametrize(
    ("name", "kept_as"),
    [
        ("NUL", "NUL_"),
        ("con.tar.gz", "con_.tar.gz"),
        ("Com1 .md", "Com1_ .md"),
        ("lpt².md", "lpt²_.md"),
        ("sat 20:15.bak", "sat 20_15.bak"),
        ('a<b>"c"|d?*', "a_b__c__d__"),
        ("aux. .", "aux_"),
        ("console.md", "console.md"),
        ("com10.md", "com10.md"),
        ("récap.con", "récap.con"),
    ],
)
def test_a_portable_name_is_the_nearest_one(name, kept_as):
    assert (portable(name), portable(kept_as)) == (kept_as, kept_as)


def test_a_campaign_or_an_upload_named_as_a_device_gets_a_plain_file():
    assert "#1 Aux begins" in ledger("new Aux").said
    assert list(folder_contents()) == ["aux_.ledger"]
    assert [_safe_file_name(name) for name in ("con.toml", "..")] == ["con_.toml", "upload"]


@pytest.mark.parametrize(
    ("line", "instead"),
    [
        ('export "Session 1: The ford.md"', '"Session 1_ The ford.md"'),
        ("export nul.md", "nul_.md"),
        ('backup "sat 20:15.bak"', '"sat 20_15.bak"'),
        ("backup copy.", "copy"),
        ("backup con", "con_"),
    ],
)
def test_windows_refuses_such_a_name_and_offers_another(table, monkeypatch, line, instead):
    table.given("export warm.md", "backup warm.bak")  # Nothing may be imported as if on Windows.
    before = folder_contents()
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        assert table.refused(line).endswith(f"such as {instead}")
    assert folder_contents() == before


@posix_only("Windows refuses the name")
def test_other_systems_keep_the_name_that_was_typed(table):
    table.given('export "Session 1: The ford.md"')
    assert "Session 1: The ford.md" in folder_contents()
