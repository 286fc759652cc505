"""What the tests of fights read off a table."""


def marked(table, *names, track="hp"):
    status = table.json("status")
    everyone = status["characters"] | status["foes"] | status["companions"]
    return [everyone[name][track]["marked"] for name in names]


def fallen(table):
    return [name for name, foe in table["foes"].items() if foe["defeated"]]


def result(table, line):
    answer = table.json(line)
    return answer["total"], answer["outcome"], answer["hit"]


def sides(answer):
    return [die["sides"] for die in answer["dice"]]


def reminders(table, line):
    return " ".join(f"{each['text']} {each['command']}" for each in table.json(line)["reminders"])


def state(table):
    """The status, but for its place in the log."""
    return table.json("status") | {"entry": None}
