"""The page "Your campaigns", which is all that a GM needs in place of a terminal."""
