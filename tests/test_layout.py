"""The tests' folders mirror the source's, so that a newcomer can find one from the other."""

from pathlib import Path

from tests.support.driver import ROOT

TESTS = ROOT / "tests"


def folders_with_tests():
    return {path.parent.relative_to(TESTS) for path in TESTS.rglob("test_*.py")}


def source_of(folder):
    """Return the package, or the module without its suffix, that a folder of tests is about."""
    if folder.parts[:1] == ("projections",):
        return ROOT / folder
    return ROOT / "ledger" / folder


def test_every_folder_of_tests_is_named_for_a_package_or_a_module():
    strays = [
        folder
        for folder in folders_with_tests()
        if not (source_of(folder) / "__init__.py").exists()
        and not source_of(folder).with_suffix(".py").exists()
    ]
    assert strays == []


def test_every_layer_and_every_games_rules_have_a_folder_of_tests():
    source = ROOT / "ledger"
    packages = [*source.glob("*/__init__.py"), *source.glob("games/*/rules/__init__.py")]
    wanted = {Path("projections"), *(path.parent.relative_to(source) for path in packages)}
    tested = {parent for folder in folders_with_tests() for parent in (folder, *folder.parents)}
    assert wanted - tested == set()
