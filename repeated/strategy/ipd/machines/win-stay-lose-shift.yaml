# Source: Nowak & Sigmund 1993
description: Cooperates first, and after equal moves (Pavlov)
game: ipd
start: agreed
states:
  agreed:
    play: cooperate
    next:
      - {me: cooperate, opponent: cooperate, to: agreed}
      - {me: defect, opponent: defect, to: agreed}
      - {to: differed}
  differed:
    play: defect
    next:
      - {me: cooperate, opponent: cooperate, to: agreed}
      - {me: defect, opponent: defect, to: agreed}
      - {to: differed}
