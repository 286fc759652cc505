"""A shortcut for the tests of Fallen Empire's rules."""


def dice_in(story, line):
    """Run a line, and return how many dice it rolled."""
    return len(story.when(line).step.full_dice)
