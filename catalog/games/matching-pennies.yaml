name: matching-pennies
description: The row wins if the coins match, and the column if they differ
actions: [heads, tails]
payoffs:
  heads: [[1, -1], [-1, 1]]
  tails: [[-1, 1], [1, -1]]
