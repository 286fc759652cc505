"""Changes a past step, and works out what that does to every later one.

Nothing in the log is rewritten. A correction is a new entry, which stores the new version of each
step that comes out differently. To find those, every later step is decided again on the changed
state, with the dice that it had, so nothing is rolled a second time.

- `rulings.py` has `strike` and `correct`, and `rerolls.py` has a game's rerolls.
- `replay.py` goes through the later steps, for both of them.
- `redecide.py` decides one step on dice that exist already. Merges and `verify` use it too.
- `secret_notes.py` keeps a secret note hidden in each new version of its step.
"""

from ledger.engine.write.corrections.redecide import (
    available_dice,
    decide_on,
    gives_same_faces,
    same_facts,
)
from ledger.engine.write.corrections.replay import Revision
from ledger.engine.write.corrections.rerolls import reroll, reroll_target
from ledger.engine.write.corrections.rulings import (
    MAX_CAUSES_LISTED,
    WHY_FORGIVE,
    apply_ruling,
    correctable_step,
    list_causes,
    replacement_for,
)
from ledger.engine.write.corrections.secret_notes import hide_note_if, with_secret_note

__all__ = [
    "MAX_CAUSES_LISTED",
    "WHY_FORGIVE",
    "Revision",
    "apply_ruling",
    "available_dice",
    "correctable_step",
    "decide_on",
    "gives_same_faces",
    "hide_note_if",
    "list_causes",
    "replacement_for",
    "reroll",
    "reroll_target",
    "same_facts",
    "with_secret_note",
]
