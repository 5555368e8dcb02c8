name: bos
description: Battle of the Sexes, where each goes to their own favourite or gives way
row: {name: Alice}
column: {name: Bob}
actions: [stubborn, compromise]
payoffs:
  stubborn:   [[0, 0], [7, 3]]
  compromise: [[3, 7], [0, 0]]
