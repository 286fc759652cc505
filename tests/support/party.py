"""The Daggerheart party that most tests start from."""

MIRA_AND_BRAM = (
    "add Mira --hp 6 --armor 2 --thresholds 7/14 --evasion 11 --trait agility=2 -x Sailor=2",
    "add Bram --hp 7 --armor 3 --thresholds 8/16 --level 2",
    "session start",
)
