"""The live table in a browser. It draws projections and passes on commands, and holds no rule."""
