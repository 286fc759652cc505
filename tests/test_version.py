"""People have to be able to tell which release they have."""

import re

from tests.support.driver import ROOT, ledger, read


def test_the_version_is_the_newest_in_the_changelog():
    newest, *earlier = re.findall(r"(?m)^## (\S+)", read(ROOT / "CHANGELOG.md"))
    assert ledger("--version").said == f"Campaign Ledger, version {newest}"
    assert earlier[-2:] == ["0.2.0", "0.1.0"]
