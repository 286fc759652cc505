"""`ledger discord` explains a missing or wrong token, and never prints one."""

import pytest

from tests.support.driver import ledger

pytest.importorskip("simcord")


def test_without_a_token_it_says_where_to_get_one(party, monkeypatch):
    monkeypatch.delenv("LEDGER_DISCORD_TOKEN", raising=False)
    assert "Bot page" in party.refused("discord")
    assert "goes with --all" in ledger("discord .").said


def test_it_prints_its_invitation_and_never_its_token(party, monkeypatch):
    import discord
    import simcord

    async def start(bot, token):
        if token != "made-up":
            raise discord.LoginFailure
        async with simcord.run(bot):
            assert 42 in bot.owners

    monkeypatch.setattr(discord.Client, "start", start)
    monkeypatch.setenv("LEDGER_DISCORD_TOKEN", ' "made-up"\n')
    output = party.when("discord --owner 42")
    assert ("https://discord.com/oauth2/authorize?" in output, "made-up" in output) == (True, False)
    monkeypatch.setenv("LEDGER_DISCORD_TOKEN", "mistyped")
    assert "does not know that token" in party.refused("discord")
