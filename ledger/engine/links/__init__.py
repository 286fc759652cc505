"""The live page's links. All of them derive from one secret, which is stored beside the log."""
