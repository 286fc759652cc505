"""How the suite runs, and the fixtures that every test shares.

    pytest              all but the slow tests, on every core
    pytest -m slow      the slow tests, on every core
    pytest PATH         everything in a file or a folder, in this process

A test that opens a browser is slow, unless it is marked `representative`.
"""

import asyncio
import inspect
import os
import shutil
import signal
import sys
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from tests.support.driver import Driver
from tests.support.party import MIRA_AND_BRAM

RAM_DISK = "/dev/shm"
RAM_DISK_BYTES_NEEDED = 2**30
LONGEST_PARAMETER_NAME = 500

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """Give a run of the whole suite its defaults. An explicit `-m` or `-n` overrides them."""
    if config.args_source == pytest.Config.ArgsSource.ARGS:
        return
    if not config.option.markexpr:
        config.option.markexpr = "not slow"
    is_worker = hasattr(config, "workerinput")
    # pytest-cov has already chosen how to measure by now, so with --cov, give -n yourself.
    is_measured = bool(config.getoption("cov_source", None))
    if not is_worker and not is_measured and config.getoption("numprocesses", 0) is None:
        config.option.numprocesses = "auto"
        config.option.dist = "worksteal"


def pytest_configure(config):
    _keep_temporary_files_in_memory()
    _cache_bytecode(config)
    # This home is for code that runs outside any test, such as a module's shared fixture.
    home = tempfile.TemporaryDirectory()
    config.add_cleanup(home.cleanup)
    os.environ["LEDGER_HOME"] = home.name
    # A background job ignores Ctrl-C, and so would every process that the tests start.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def _keep_temporary_files_in_memory():
    """Use a RAM disk where there is one, since every entry waits for several syncs to disk."""
    has_ram_disk = sys.platform == "linux" and os.access(RAM_DISK, os.W_OK)
    if has_ram_disk and shutil.disk_usage(RAM_DISK).free > RAM_DISK_BYTES_NEEDED:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", RAM_DISK)


def _cache_bytecode(config):
    """Keep bytecode in pytest's cache folder, if Python was told not to write it beside the source.

    Otherwise each of the hundreds of processes that the tests start would compile all it imports.
    """
    if sys.dont_write_bytecode:
        folder = str(config.rootpath / ".pytest_cache" / "bytecode")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        sys.pycache_prefix = os.environ.setdefault("PYTHONPYCACHEPREFIX", folder)
        sys.dont_write_bytecode = False


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark tests by the fixtures that they use, before `-m` selects among them."""
    for item in items:
        fixtures = set(item.fixturenames)
        if fixtures & {"browser", "webkit"} and not item.get_closest_marker("representative"):
            item.add_marker("slow")
        # A fixture that runs a test on both back ends asks for the database only as it runs.
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        on_postgres = any(value in ("postgres", "database") for value in parameters.values())
        if "database" in fixtures or on_postgres:
            item.add_marker("postgres")


def pytest_make_parametrize_id(val):
    """Shorten a long parameter's name. pytest puts it in a variable, whose size Windows limits."""
    if isinstance(val, str | bytes) and len(val) > LONGEST_PARAMETER_NAME:
        return f"{val[:40]!a}...{len(val)}"
    return None


@pytest.fixture(autouse=True)
def _isolated(tmp_path, tmp_path_factory, monkeypatch):
    """Run each test in an empty folder, with an empty home and none of the user's settings."""
    monkeypatch.chdir(tmp_path)
    for name in ("LEDGER_CAMPAIGN", "LEDGER_USER", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    homes = tmp_path_factory.getbasetemp()
    with tempfile.TemporaryDirectory(dir=homes, ignore_cleanup_errors=True) as home:
        monkeypatch.setenv("LEDGER_HOME", home)
        yield


@pytest.fixture(autouse=True)
def _no_cover_applies_to_subprocesses(request, monkeypatch):
    """pytest-cov's `no_cover` marker only pauses coverage in this process."""
    if request.node.get_closest_marker("no_cover"):
        monkeypatch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)


@pytest.fixture(autouse=True)
def _no_time_limit_on_odds(monkeypatch):
    """Measuring coverage makes a count several times slower, which must not change its answer."""
    monkeypatch.setattr("projections.odds.MOST_SECONDS", 600)


@pytest.fixture
def table():
    """A Daggerheart table with two characters, in session 1. The next entry is #5."""
    return Driver().given("new Test", *MIRA_AND_BRAM)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if not inspect.iscoroutinefunction(test := pyfuncitem.obj):
        return None
    asyncio.run(test(**{x: pyfuncitem.funcargs[x] for x in inspect.signature(test).parameters}))
    return True
