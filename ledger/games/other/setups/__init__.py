"""The set-ups that come with the game, each an ordinary script."""
