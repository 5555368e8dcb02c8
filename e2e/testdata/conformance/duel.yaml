# Both players have types, and no two lengths or payoffs agree, so a swapped index shows.
name: duel
row:
  actions: [advance, "hold ½", retreat]
  types: {bold: 1/4, shy: 3/4}
column:
  actions: [left, right]
  types: {calm: 1/2, tense: 1/8, "wild \"é\"": 3/8}
payoffs:
  bold:
    calm: [[[5, -1], [0, 2]], [[1, 3], [4, 0.5]], [[2, 2], [2.5, 1]]]
    tense: [[[-3, 4], [6, 1]], [[2, 0], [1, 5]], [[3, 1], [0, 0]]]
    "wild \"é\"": [[[1, 1], [0, 7]], [[3, 2], [2, -2]], [[0, 6], [5, 3]]]
  shy:
    calm: [[[0, 2], [3, 1]], [[4, 1], [0, 3]], [[1, 0], [2, 4]]]
    tense: [[[2, 5], [1, 0]], [[0, 1], [3, 2]], [[6, 3], [-1, 1]]]
    "wild \"é\"": [[[1, 0], [4, 2]], [[2, 4], [1, 1]], [[3, 1], [0, 2]]]
