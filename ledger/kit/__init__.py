"""What a game is written against, and the catalogue of its commands."""
