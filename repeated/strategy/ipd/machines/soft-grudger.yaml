# Source: Li et al. 2011
# The second C is played in kind, so a defection in that round starts the next punishment.
description: Answers a defection with DDDDCC
game: ipd
start: kind
states:
  kind:
    play: cooperate
    next: {cooperate: kind, defect: punish-1}
  punish-1:
    play: defect
    next: punish-2
  punish-2:
    play: defect
    next: punish-3
  punish-3:
    play: defect
    next: punish-4
  punish-4:
    play: defect
    next: peace
  peace:
    play: cooperate
    next: kind
