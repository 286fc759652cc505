"""What a Daggerheart table can ask for. Names may be typed in any case, or by a unique prefix."""

# Their annotations are postponed: only those of the command that is run are ever worked out.
# In the order of the help. Each module's commands are this package's.
# ruff: noqa: F403, I001
from ledger.games.daggerheart.commands.sheet import *
from ledger.games.daggerheart.commands.rolls import *
from ledger.games.daggerheart.commands.tracks import *
from ledger.games.daggerheart.commands.attacks import *
from ledger.games.daggerheart.commands.damage import *
from ledger.games.daggerheart.commands.adversaries import *
from ledger.games.daggerheart.commands.gear import *
from ledger.games.daggerheart.commands.rests import *
from ledger.games.daggerheart.commands.death import *
from ledger.games.daggerheart.commands.features import *
from ledger.games.daggerheart.commands.held_dice import *
