"""`ledger.kit` is all that a game imports. `lint-imports` checks the ledger's own packages."""

import ast
import subprocess
import sys

import pytest

from ledger import games, kit
from tests.support.driver import ROOT


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("package", games.GAMES.values())
def test_a_game_needs_no_other_package_but_msgspec(package):
    files = ROOT.joinpath(*package.split(".")).rglob("*.py")
    packages = {name for path in files for name in imported_packages(path)}
    assert packages - sys.stdlib_module_names == {"ledger", "msgspec"}


def test_the_kit_has_every_name_that_it_lists_and_no_other():
    assert [name for name in kit.__all__ if not hasattr(kit, name)] == []
    with pytest.raises(ImportError):
        from ledger.kit import teleport  # noqa: F401


def test_a_mechanic_that_few_games_use_is_loaded_only_on_demand():
    program = (
        "import sys, ledger.games.daggerheart.game;"
        "print('ledger.mechanics.downtime' in sys.modules);"
        "from ledger.kit import downtime;"
        "print(downtime.__name__)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, encoding="utf-8")
    assert output.split() == ["False", "ledger.mechanics.downtime"]
