"""Constants about a campaign's links, which the live page and the engine share.

A *link* is a URL with a secret token. It opens the live page in one *seat*, or role.
"""

# The key under which `Campaign.kept` stores the links.
STORAGE_KEY = "links"
# The two seats that belong to no character.
GM = "gm"
WATCH = "watch"
# An invitation's seat starts with this. It makes one character, and then is that character's link.
INVITATION = "invitation-"
# The word that stands for every link at once.
ALL = "all"
TOKEN_BYTES = 18
