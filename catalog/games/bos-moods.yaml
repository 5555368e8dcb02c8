name: bos-moods
description: Battle of the Sexes, where Bob in a bad mood wants to be alone
row: {name: Alice}
column:
  name: Bob
  types: {good: 2/3, bad: 1/3}
actions: [stubborn, compromise]
payoffs:
  good:
    stubborn:   [[0, 0], [7, 3]]
    compromise: [[3, 7], [0, 0]]
  bad:
    stubborn:   [[0, 7], [7, 0]]
    compromise: [[3, 0], [0, 3]]
