"""A line with a mistyped `--secret` is kept secret or refused, and is never made public."""

import subprocess

import pytest

from tests.support.driver import write

MEANT_AS_SECRETS = [
    "note Zzyzx --secert",
    "note Zzyzx --secrt",
    "note Zzyzx --scret",
    "note Zzyzx --SECRET",
    "note Zzyzx -secret",
    "note Zzyzx —secert",
    "note Zzyzx -- secret",
    'note "Zzyzx --secert"',
    'note "Zzyzx --sercet"',
    'note "Zzyzx --seceret"',
    'note "Zzyzx --sekret"',
    "note Zzyzx--secert",
    "note Zzyzx #secret",
    "note Zzyzx # Secret!",
    "note Zzyzx #secert",
    "note Zzyzx #spoiler --secert",
    "note Zzyzx #spoiler -s",
    'note "Zzyzx"-s',
    'note "Zzyzx"--secert',
    'note "Zzyzx -s"',
    "note Zzyzx --note why -s",
    "note Zzyzx -sn why",
    "note Zzyzx -ns",
    "note Zzyzx -ns why",
    'dice d20 --note "Zzyzx"-s',
    "dice d20 --note Zzyzx #secret",
    "dice d20 --by Zzyzx --note -s",
    "dice d20 --by Zzyzx --note --secret",
    'countdown add "Zzyzx"-s 4',
    "countdown add Zzyzx 4 #secret",
]


def players_log(table):
    with table.open() as campaign:
        return b"".join(campaign.export()).decode()


@pytest.mark.parametrize("line", MEANT_AS_SECRETS)
def test_a_line_that_was_meant_as_a_secret_is_kept_secret_or_refused(table, line):
    table.run(["play", write("a.play", f"{line}\n")])
    assert "Zzyzx" not in players_log(table)


@pytest.mark.parametrize(
    "line",
    [
        "note the mayor did it #spoiler --secret",
        "note the mayor did it # -s",
        'note "the mayor did it --secret"',
        'note "the mayor did it"--secret',
        'note "the mayor did it —secret"',
        "note the mayor did it—secret",
        "note the mayor did it — secret",
        "note the mayor did it -- secret",
        "note -- the mayor did it --secret",
        "note 'tis the mayor --secret, isn't it",
        "note the mayor did it —secert",
        "note the mayor did it \\",
        "dice d20 --note --secret",
        "roll mira --note 'the mayor --secret'",
        "correct 4 'note the mayor #spoiler --secret'",
    ],
)
def test_a_line_that_might_have_meant_a_secret_is_refused(table, line):
    assert table.run(["play", write("a.play", line)]).code == 1
    assert table["entry"] == 4


@pytest.mark.parametrize("flag", ["—secret", "–secret", "––secret", "-–SECRET", "−s"])
def test_a_long_dash_makes_a_secret_too(table, flag):
    assert "[secret]" in table.when(f"note the mayor did it {flag}")


@pytest.mark.parametrize("text", ["a top-secret door", "a door — secret and dark", "it's secret"])
def test_a_note_may_still_speak_of_secrets(table, text):
    assert table.when(f"note {text} # a comment") == f"#5 Note: {text}"


@pytest.mark.parametrize(
    "text",
    [
        "The door is secret",
        "A well-secured gate, and a top-secret map",
        "Mira's key - section two",
        "Door #3 hides a secret",
        "The half-sect - a scree slope",
        "Wait -- seven of them",
        "Wait--secrets cost extra",
    ],
)
def test_ordinary_words_are_not_taken_for_the_option(table, text):
    assert table.when(f'note "{text}"') == f"#5 Note: {text}"


@pytest.mark.parametrize("joint", ["\\\n", "\\\r\n", "\\ \n"])
def test_a_piped_line_that_goes_on_to_the_next_is_refused_with_all_its_parts(table, joint):
    shell = table.process("shell", stdin=subprocess.PIPE)
    printed, _ = shell.communicate(
        f"note The mayor {joint}note Zzyzx {joint}  --secret\ngain fear\n"
    )
    assert "cannot go on to another line" in printed
    assert ("mayor" in players_log(table), "Zzyzx" in players_log(table)) == (False, False)
    assert (table["entry"], table["fear"]) == (5, 3)
