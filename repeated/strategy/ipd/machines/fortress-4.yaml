# Source: Ashlock & Ashlock 2006
description: Cooperates after the password DDD, until defected on
game: ipd
start: locked
states:
  locked:
    play: defect
    next: {cooperate: locked, defect: knock-1}
  knock-1:
    play: defect
    next: {cooperate: locked, defect: knock-2}
  knock-2:
    play: defect
    next: {cooperate: locked, defect: open}
  open:
    play: cooperate
    next: {cooperate: open, defect: locked}
