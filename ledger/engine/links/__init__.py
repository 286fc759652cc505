"""The live page's links. They are kept beside the history, and worked out from one secret."""
