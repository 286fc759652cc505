"""Patterns for the words in which an adversary's or an environment's action is written.

They are matched against lower-case text. Every repeat has a bound, so no text can make one slow.
"""

import re

from ledger.games.daggerheart.importers.costs import AMOUNT
from ledger.games.daggerheart.stat_blocks import TRAITS

NUMBER = AMOUNT
ROLLED = rf"(\d{{0,2}}d\d{{1,2}}(?: ?[+-] ?\d{{1,2}})?|{NUMBER[1:-1]})"
NAME = r"(?:[\w'-]{1,30} ){1,4}?"
TRAIT = f"(?:{'|'.join(TRAITS)})"
CONDITION = "(?:vulnerable|restrained)"
RANGE = "(?:melee|(?:very )?(?:close|far)) range"

# Whom a clause is about.
VICTIMS = r"(?:target|creature|pc)s?\b(?!')"
THE_SAME_TARGETS = rf"(?:(?:the|that|these|those) {VICTIMS}|them)"
NEW_TARGETS = rf"(?:(?:all|each|(?:up to )?{NUMBER}) {VICTIMS}|(?<![^.] ){VICTIMS})"
AFTER_AN_ATTACK = rf"{VICTIMS} (?:(?:the {NAME}|it )succeeds against|(?:who|that) are hit)"
AFTER_A_REACTION = rf"(?:{VICTIMS}|those) (?:who|that) (fail|succeed)"

# The rolls. An attack may be kept for those with a condition, since the GM picks its targets.
ATTACK = (
    r"(?:mak(?:e|ing) an? (standard )?attack(?: roll)?( with advantage)?(?: against)?"
    rf"|(?:(?<=to )|(?<![^.] ))attack(?= (?:an?|all|up to) ))(?: a {CONDITION} target)?"
)
REACTION = (
    rf"(?:makes?|succeed on) an? ({TRAIT}(?: or {TRAIT})?) reaction roll(?: \((\d{{1,2}})\))?"
    r"(?: to see if they can)?(,? or)?"
)

# What is done to the targets.
# Other words straight after the damage may change it or put it off, as in "at dawn".
DAMAGE = rf"{ROLLED} (direct )?(?:(physical|magic) )?damage(?=[.,]| (?:and|to|from) )"
ARMOR = (
    r"marks? an armor slot without (?:receiving|gaining) its benefits"
    r"(?: \(they can still use armor[a-z ]{0,30}\))?\. if they can't(?: mark an armor slot)?, "
    r"they (?:must )?mark an? (?:additional )?(?:hp|hit point)(?: instead)?(?=\.)"
)
# Words on how a condition ends, to the end of their sentence. They hold no further effect.
EFFECT = r"(?:and|but|then|when|while|if|each|every|must|marks?|loses?|gains?|spends?)\b"
WAY_OUT = (
    r"(?:, (?:ending|clearing) both conditions,"
    rf"| (?!{EFFECT}|\d*d\d|takes? \d|(?<!by )dealing)[\w'()-]{{1,30}}"
    rf"|,(?= (?:or )?{TRAIT})){{1,40}}(?=\.)"
)
CONDITIONS = (
    rf"(?:temporarily )?({CONDITION}(?: and {CONDITION})?)"
    rf"(?:(?: (?:by|in|within)(?: (?!{EFFECT})[a-z]{{1,20}}){{1,3}}?)? until({WAY_OUT}))?"
)
# a pattern for an ending that the ledger can see -> its word in a step
ENDINGS = {
    r"next long rest": "long-rest",
    r"next (?:short )?rest": "rest",
    r"they clear (?:at least )?(?:an?|1|one) (?:hp|hit point)": "healed",
    r"they next act": "acts",
    r"the scene ends|end of the scene": "scene",
}

# Whole texts that many adversaries share.
RELENTLESS = re.compile(
    rf"(?:{NAME})?can be spotlighted (?:up to )?{NUMBER} times per (?:gm )?turn\."
    r"(?: spend fear as usual to spotlight(?: them| it)?\.)?"
)
GROUP_ATTACK = re.compile(
    rf"(?:spend {NUMBER} fear to )?choose a target and spotlight all {NAME}within {RANGE} of them\."
    rf" those minions move into {RANGE} of the target and make one shared attack roll\."
    r" on a success, they deal (\d{1,2}) (physical|magic) damage each\.(?: combine this damage\.)?"
)

# The words between the phrases may tell of range, movement and story.
MOVED = (
    r"(?:is|are|be) (?:knocked (?:back|over|down|aside)|pushed|pulled|thrown|moved|dragged|swept"
    r"|teleported|buried)\b"
)
HARMLESS = re.compile(
    rf"\b(?:{RANGE}|{MOVED}|aren't (?:moved|knocked back)|when they move|hit by)\b"
)
PLACE = r"(?:within|in|on|at|near|around|from|to|by|knocked back|hit by)\b"
# With any of these among them, the text has a rule that was not understood.
RULES_WORDS = re.compile(
    r"[^\x00-\x7f]|[:;]|n't\b|\b(?:if|when\w*|while|unless|until|or|but|instead|otherwise|not|no"
    r"|only|except|each|every|per|for|next|after|before|once|again|can|cannot|may|must|who\w*"
    r"|is|are|be|becom\w+|(?:re)?roll\w*|result|succe\w+|fail\w*|hits?|miss\w*|critical\w*|attack\w*"
    r"|damage|mark\w*|clear\w*|heal\w*|spend\w*|gain\w*|los[et]\w*|tak(?:es?|ing)|bonus|penalty"
    r"|(?:dis)?advantage|difficulty|die|dies|dice|tokens?|countdown|doubl\w+|halve\w*|extra"
    r"|additional\w*|another|other|all(?:y|ies)|adversar\w+|itself|themselves|resist\w*|immun\w*"
    r"|spotlight\w*|summon\w*|temporar\w+|permanent\w*|condition\w*|turns?|rounds?|actions?|scars?"
    r"|rest|scene ends|kill\w*|defeat\w*|unconscious|seven|eight|nine|ten|eleven|twelve|twenty"
    r"|armor|ignor\w+|repeat\w*|regenerat\w+|divid\w+|split|never|without|should|plus|minus"
    r"|prone|asleep|(?:stun|poison|blind|curs|daz|paraly[sz]|charm|frighten|silenc|restrain)"
    r"(?:e|n?ed|n?ing|s)?)\b"
)
# The books give a condition of a feature's own a capital, even as a verb: "and Hex the target".
OWN_CONDITION = re.compile(
    r"[a-z,] (?!Restrain|Vulnerable)(?<!the )(?:[A-Z][a-z]{1,20} (?:them|the target|all|an?)\b)"
    r"|\b(?:them|targets?) (?!Restrained|Vulnerable)[A-Z]"
)
