"""Constants about a campaign's links, which the live page and the engine share."""

# The name under which `Campaign.kept` has the links.
STORAGE_KEY = "links"
# The two seats that belong to no character.
GM = "gm"
WATCH = "watch"
# The word that stands for every link at once.
ALL = "all"
TOKEN_BYTES = 18
