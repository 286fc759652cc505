"""`log --graph` draws what was undone or rewound as branches."""


def test_the_graph_draws_what_was_undone_as_branches(table):
    table.given("note a", "note b", "undo", "undo", "note c", "rewind 6", "note d", "strike 11")
    assert [line[: line.find(" #")].rstrip() if "#" in line else line
            for line in table.run("log --graph --last 9").out.splitlines()] == [
        "@", "x", "o", "| x", "| x", "| | x", "o |", "o |", "|/", "o", "~",
    ]  # fmt: skip
    assert table.json("log --graph")["entries"][2]["base"] == 6
    assert "--session and --last" in table.refused("log --graph --who mira")
