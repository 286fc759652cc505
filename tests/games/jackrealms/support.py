"""The team and the hands of cards that the tests of Jackrealms share."""

# Each has 6 effort, and the Maze is an obstacle.
PIM_AND_QUIN = ("add Pim --item torch", "add Quin --item knife", "countdown add Maze 8")
WIN = "--cards A,K --dealer 9,9"
LOSS = "--cards 9,9 --dealer A,K"
