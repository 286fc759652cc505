"""The game in docs/add-a-game.md, as an installed package."""

import re
import tomllib
from pathlib import Path

from tests.support.driver import ROOT, read, write

PAGE = ROOT / "docs/add-a-game.md"


def block(language):
    return re.search(rf"(?s)```{language}\n(.*?)```", read(PAGE))[1]


def install(source=None):
    """Lay the page's files out as pip would, which needs no build tools. Returns the folder."""
    site, project = Path("site").absolute(), tomllib.loads(block("toml"))["project"]
    info = site / f"{project['name']}-{project['version']}.dist-info"
    info.mkdir(parents=True)
    write(info / "METADATA", f"Name: {project['name']}\nVersion: {project['version']}\n")
    groups = (
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in points.items())
        for group, points in project["entry-points"].items()
    )
    write(info / "entry_points.txt", "".join(groups))
    write(site / "lantern.py", source or block("python"))
    return site
