"""The limits on sizes and counts. Each is far above what a real table needs."""

# The lengths of a name, and of free text such as a note.
NAME = 100
TEXT = 10_000
# The largest number that a field may hold.
NUMBER = 1_000_000
# The dice in one roll, the sides of one die, and the length of an expression such as 2d6+3.
DICE = 1_000
SIDES = 10_000
EXPRESSION = 200
# Characters, countdowns or adversaries in a campaign, and things of one kind on a sheet.
THINGS = 500
# Open disputes and open requests. These are limited because every entry lists them.
DISPUTES = 100
REQUESTS = 50
# A file that is imported or played, and one typed line.
FILE_BYTES = 128 * 2**20
SCRIPT_LINE = 4 * TEXT
# One entry in an export. A correction is one entry, but may revise many steps.
ENTRY_BYTES = 256 * 2**20
