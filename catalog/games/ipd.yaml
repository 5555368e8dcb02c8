name: ipd
description: Prisoner's Dilemma, with R = 3, S = 0, T = 5 and P = 1
actions: [cooperate, defect]
payoffs:
  cooperate: [[3, 3], [0, 5]]
  defect:    [[5, 0], [1, 1]]
