"""What the live page and the engine both call a campaign's links."""

# The name that they are kept under, beside the history.
KEPT = "links"
# The seats that are nobody's character, and the word for every link at once.
GM, WATCH, ALL = "gm", "watch", "all"
TOKEN_BYTES = 18
