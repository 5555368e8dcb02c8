# Source: Li et al. 2011
description: Defects first, and after equal moves
game: ipd
start: agreed
states:
  agreed:
    play: defect
    next:
      - {me: cooperate, opponent: cooperate, to: agreed}
      - {me: defect, opponent: defect, to: agreed}
      - {to: differed}
  differed:
    play: cooperate
    next:
      - {me: cooperate, opponent: cooperate, to: agreed}
      - {me: defect, opponent: defect, to: agreed}
      - {to: differed}
