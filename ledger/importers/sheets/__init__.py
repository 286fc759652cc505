"""Reads rolls from spreadsheets: CSV, TSV and xlsx.

1. `csv_text` (for CSV and TSV) or `xlsx` turns the file into a `Sheet` of text for each tab.
2. `tabs` decides which of the sheets hold rolls.
3. `find_table` finds the header and the rows of the table in a sheet.
4. `guess_layout` works out what each column holds, and returns that as a `Layout`.
5. `rows` turns each row into rolls.

In this package a "table" is the grid of rolls in a sheet, not the game's state. A "face" is what
one die shows, and a "total" includes any modifiers.
"""
