# Source: Axelrod 1984
description: Always defects
game: ipd
states:
  cross:
    play: defect
    next: cross
