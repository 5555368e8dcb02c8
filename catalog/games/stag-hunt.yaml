name: stag-hunt
description: The stag pays most but takes two, and the hare is safe
actions: [stag, hare]
payoffs:
  stag: [[4, 4], [0, 3]]
  hare: [[3, 0], [3, 3]]
