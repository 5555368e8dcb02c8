name: bos-classic
description: Battle of the Sexes, where Alice prefers the concert and Bob the lecture
row: {name: Alice}
column: {name: Bob}
actions: [concert, lecture]
payoffs:
  concert: [[7, 3], [0, 0]]
  lecture: [[0, 0], [3, 7]]
