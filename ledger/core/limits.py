"""How much the ledger takes. Each limit is far above what a table really brings."""

NAME = 100
TEXT = 10_000
NUMBER = 1_000_000
DICE = 1_000
SIDES = 10_000
EXPRESSION = 200
# Characters, countdowns or adversaries in a campaign, and things of one kind on a sheet.
THINGS = 500
# Every entry lists the open disputes and requests.
DISPUTES = 100
REQUESTS = 50
FILE_BYTES = 128 * 2**20
SCRIPT_LINE = 4 * TEXT
# A correction is one entry, and may revise many steps.
ENTRY_BYTES = 256 * 2**20
