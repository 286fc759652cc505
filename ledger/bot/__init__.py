"""The Discord bot. It posts projections and passes on commands, and holds no game rule."""
