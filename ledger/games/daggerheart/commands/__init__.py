"""Declares the Daggerheart commands, which are all imported from this package.

A command's docstring is its help, and each field that people give has an `Ask`. The ledger fills in
a field that has none. Entries store every field, so their names and defaults cannot change.
"""

# The modules are in the order of the help. They postpone the evaluation of their annotations, so
# that start-up pays only for those of the command that is run.
# ruff: noqa: F403, I001
from ledger.games.daggerheart.commands.sheet import *
from ledger.games.daggerheart.commands.advancement import *
from ledger.games.daggerheart.commands.rolls import *
from ledger.games.daggerheart.commands.tracks import *
from ledger.games.daggerheart.commands.attacks import *
from ledger.games.daggerheart.commands.damage import *
from ledger.games.daggerheart.commands.adversaries import *
from ledger.games.daggerheart.commands.scene import *
from ledger.games.daggerheart.commands.gear import *
from ledger.games.daggerheart.commands.rests import *
from ledger.games.daggerheart.commands.death import *
from ledger.games.daggerheart.commands.use import *
from ledger.games.daggerheart.commands.features import *
from ledger.games.daggerheart.commands.held_dice import *
from ledger.games.daggerheart.commands.loot import *
