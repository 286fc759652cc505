import openpyxl

from tests.support.driver import write


def bring(table, text, options="", name="rolls.csv"):
    return table.json(f"import {write(name, text)} {options}")


def told(table, options=""):
    """The imported rolls that still count."""
    entries = table.json(f"log --last 9999 {options}")["entries"][4:]
    return [
        entry["headline"]
        for entry in entries
        if " rolls" in entry["headline"] and not any("struck" in flag for flag in entry["flags"])
        if not entry["headline"].startswith(("Struck", "Corrected", "Und"))
    ]


def workbook(**tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    return book


def headlines(table, options=""):
    return [entry["headline"] for entry in table.json(f"log {options}")["entries"][4:]]


def previewed(table, name, text, options=""):
    return table.json(f"import {write(name, text)} {options}")["preview"]
