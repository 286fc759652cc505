"""docs/limits.md gives the numbers that the source has."""

import re

from ledger import workers
from ledger.core import limits
from ledger.dice import terms
from ledger.engine.links import issuing
from ledger.engine.log import second_tries
from ledger.games.daggerheart.importers import json_search, values
from ledger.games.daggerheart.importers.mechanics import written
from ledger.importers import documents, file_kinds
from ledger.importers.library import file_parser, files
from ledger.importers.sheets import sheet, xlsx
from ledger.kit.importing import budget, parsers
from ledger.mechanics import library
from ledger.store.base import LOCK_SECONDS
from ledger.web import connections, open_tables, questions, request_checks
from projections.odds import MOST_CASES, MOST_CASES_IN_AN_AUDIT, MOST_SECONDS
from tests.support.driver import ROOT, read

PAGE = read(ROOT / "docs/limits.md")
MIB = 2**20


def rows_under(first_heading, second_heading):
    """Return the cells of each row, in all the tables whose headings start with these two."""
    pattern = rf"(?m)^\| {first_heading} \| {second_heading} \|.*\n.*\n((?:\|.*\n)+)"
    rows = "".join(re.findall(pattern, PAGE)).splitlines()
    return [[cell.strip() for cell in row.strip("|").split("|")] for row in rows]


def numbers(text):
    return [float(each.replace(",", "")) for each in re.findall(r"\d+(?:[,.]\d+)*", text)]


def budgets(*units):
    return [budget.LIMITS[unit] for unit in units]


def test_every_size_and_count_is_that_of_the_source():
    phone = read(ROOT / "ledger/web/static/proof.js")
    by_first_words = {
        "A name": [limits.NAME],
        "A note": [limits.TEXT],
        "A roll": [limits.DICE, limits.SIDES, limits.EXPRESSION],
        "Explosions": [terms.MAX_REPEATS],
        "Any other number": [limits.NUMBER],
        "Characters": [limits.THINGS],
        "Entries in dispute": [limits.DISPUTES],
        "Open requests": [limits.REQUESTS],
        "Open invitations": [issuing.MOST_OPEN_INVITATIONS],
        "Undone rolls": [second_tries.MOST_WAITING, second_tries.LOOK_BACK],
        "Rolls that a phone": numbers(re.search(r"MAX_STORED_ROLLS = \d+", phone)[0]),
        "The wait": [LOCK_SECONDS],
        "Cases": [MOST_CASES, MOST_CASES_IN_AN_AUDIT],
        "Processor time": [MOST_SECONDS],
        "A script": [limits.FILE_BYTES / MIB],
        "A line": [limits.SCRIPT_LINE],
        "A spreadsheet": [sheet.MAX_ROWS, sheet.MAX_COLUMNS, xlsx.MAX_UNPACKED_BYTES / MIB],
        "TOML": [budget.TOML_BYTES / MIB, budget.TOML_VALUES, documents.MOST_KEY_PARTS],
        "JSON": [file_kinds.MANY_VALUES],
        "One JSON": [
            files.FILE_BYTES / MIB,
            file_parser.MOST_JSON_VALUES,
            json_search.LONGEST_LIST,
        ],
        "A folder": [files.MOST_FILES, files.MOST_FILES_READ, files.ALL_BYTES / MIB],
        "Data in": budgets("JSON values", "CSV files", "CSV cells", "objects, lists and rows"),
        "Things in": budgets("entries", "features", "characters of text"),
        "A library": [library.MOST_LISTINGS, library.MOST_BYTES / MIB],
        "One thing": [parsers.LONGEST_NAME, values.MOST_FEATURES, limits.TEXT],
        "A homebrew": [written.MOST_WAYS, written.MOST_STEPS],
        "A request": [request_checks.MAX_BODY_KIB, request_checks.MAX_UPLOAD_MIB],
        "An answer": [questions.MOST_LINES],
        "Open pages": [open_tables.MAX_PAGES_PER_LINK, open_tables.MAX_PAGES],
        "Connections": [connections.MAX_IDLE_CONNECTIONS, connections.IDLE_TIMEOUT_SECONDS],
        "Odds and uploads": [workers.MAX_PROCESSES],
    }
    shown = {
        next((words for words in by_first_words if what.startswith(words)), what): numbers(most)
        for what, most in rows_under("What", "At most")
    }
    assert shown == by_first_words


def test_the_rates_are_those_of_the_server():
    source = "".join(map(read, ROOT.glob("ledger/web/**/*.py")))
    limiters = re.findall(r"RateLimiter\((?:per_second=)?(\d+), burst=(\d+)\)", source)
    shown = {(rate, burst) for _, rate, burst in rows_under("Requests", "A second")}
    assert shown == set(limiters) != set()
