"""The table in a Discord channel. No rule lives here: it tells projections, and passes commands."""
