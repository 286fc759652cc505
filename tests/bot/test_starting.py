"""`ledger discord` explains a missing or wrong token, and never prints one."""

import ssl
from types import SimpleNamespace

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


def test_at_a_terminal_it_asks_for_the_token_without_showing_it(party, monkeypatch):
    import discord

    async def start(bot, token):
        raise OSError(f"it got {len(token)} characters")

    monkeypatch.delenv("LEDGER_DISCORD_TOKEN", raising=False)
    monkeypatch.setattr(discord.Client, "start", start)
    monkeypatch.setattr("sys.stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr("click.termui.hidden_prompt_func", lambda prompt: "Bot made-up")
    said = party.refused("discord")
    assert ("it got 7 characters" in said, "made-up" in said) == (True, False)


def test_an_untrusted_certificate_is_named(party, monkeypatch):
    import aiohttp
    import discord

    async def login(bot, token):
        raise aiohttp.ClientConnectorCertificateError(None, ssl.SSLCertVerificationError())

    monkeypatch.setattr(discord.Client, "login", login)
    monkeypatch.setenv("LEDGER_DISCORD_TOKEN", "made-up")
    assert "Install Certificates.command" in party.refused("discord")


def test_a_blocked_websocket_gives_a_hint_and_no_traceback(party, monkeypatch, caplog):
    import discord

    async def login(bot, token):
        pass

    async def blocked(*_, **__):
        raise ConnectionRefusedError

    monkeypatch.setattr(discord.Client, "login", login)
    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "from_client", blocked)
    monkeypatch.setattr(discord.backoff.ExponentialBackoff, "delay", lambda _: 0)
    monkeypatch.setenv("LEDGER_DISCORD_TOKEN", "made-up")
    assert "allows websockets" in party.refused("discord")
    assert "Traceback" not in caplog.text
