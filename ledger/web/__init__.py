"""The live table in a browser. No rule lives here: it draws projections, and passes on commands."""
