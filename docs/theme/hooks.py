"""MkDocs hooks, which fit pages that are written for a code host to the built site."""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"
LINK_OUT_OF_DOCS = re.compile(r"\[([^\]]+)\]\(\.\./([^)#]+)[^)]*\)")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add the changelog, which is kept outside docs/."""
    text = CHANGELOG.read_text("utf-8").replace("](docs/", "](")
    files.append(File.generated(config, "changelog.md", content=text))
    return files


def on_page_markdown(markdown: str, **_: object) -> str:
    """Show transcripts plain, lead to the site's changelog, and name any file that it lacks."""
    # The highlighter would take an entry's number, as in "#4 Mira rolls", for a root prompt.
    markdown = markdown.replace("```console", "```text")
    markdown = markdown.replace("](../CHANGELOG.md", "](changelog.md")
    return LINK_OUT_OF_DOCS.sub(_words_and_path, markdown)


def _words_and_path(link: re.Match[str]) -> str:
    words, path = link.groups()
    return words if path in words else f"{words} (`{path}`)"
