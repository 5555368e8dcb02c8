name: chicken
description: Whoever swerves loses face, and if neither does they crash
actions: [swerve, straight]
payoffs:
  swerve:   [[0, 0], [-1, 1]]
  straight: [[1, -1], [-10, -10]]
