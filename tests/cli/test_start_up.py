"""A command imports only what it needs, so that it starts quickly."""

import subprocess

from tests.support.driver import COMMAND


def test_a_command_loads_only_its_own_game_and_no_web_or_import_library(table):
    loaded = subprocess.run(
        [COMMAND[0], "-X", "importtime", *COMMAND[1:], "roll", "mira"],
        capture_output=True,
        encoding="utf-8",
    ).stderr
    assert "daggerheart" in loaded
    assert not [
        name
        for name in (
            "jackrealms",
            "daggerheart.offers",
            "starlette",
            "jinja2",
            "prompt_toolkit",
            "openpyxl",
            "dateutil",
            "psycopg",
        )
        if name in loaded
    ]
