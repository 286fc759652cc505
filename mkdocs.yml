# Build the manual with `mkdocs build --strict`, or read it with `mkdocs serve`.
site_name: Campaign Ledger
site_description: The record of a tabletop campaign

hooks:
  - docs/theme/hooks.py
exclude_docs: |
  theme/*.py
extra_css:
  - theme/manual.css

theme:
  name: material
  font: false # Otherwise it loads fonts from Google.
  features:
    - navigation.sections
    - navigation.footer
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: blue grey
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: blue grey

markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Contents: index.md
  - Start:
      - install.md
      - first-night.md
      - tutorial.md
      - players.md
  - How do I:
      - between-sessions.md
      - mistakes.md
      - secrets.md
      - disputes.md
      - looking-back.md
      - live-table.md
      - seats.md
      - library.md
      - backups.md
      - merge.md
      - import-and-export.md
      - discord.md
      - problems.md
  - Games:
      - daggerheart.md
      - characters.md
      - features.md
      - fights.md
      - fallen-empire.md
      - freedom-fantasies.md
      - jackrealms.md
      - other-games.md
  - Ideas:
      - the-record.md
      - fair-dice.md
      - checker.md
      - luck.md
      - odds.md
      - glossary.md
  - Reference:
      - commands.md
      - cheat-sheet.md
      - dice.md
      - homebrew.md
      - import-formats.md
      - limits.md
      - hosting.md
      - changelog.md
  - Builders:
      - python.md
      - add-a-game.md
      - format.md
      - stored.md
      - architecture.md
      - performance.md
