name: rock-paper-scissors
description: Each action beats one of the others and loses to the third
actions: [rock, paper, scissors]
payoffs:
  rock:     [[0, 0], [-1, 1], [1, -1]]
  paper:    [[1, -1], [0, 0], [-1, 1]]
  scissors: [[-1, 1], [1, -1], [0, 0]]
