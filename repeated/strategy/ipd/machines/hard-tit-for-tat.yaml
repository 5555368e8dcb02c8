# Source: IPD competition 2004/05
description: Answers a defection with three
game: ipd
start: kind
states:
  kind:
    play: cooperate
    next: {cooperate: kind, defect: three-to-go}
  three-to-go:
    play: defect
    next: {cooperate: two-to-go, defect: three-to-go}
  two-to-go:
    play: defect
    next: {cooperate: one-to-go, defect: three-to-go}
  one-to-go:
    play: defect
    next: {cooperate: kind, defect: three-to-go}
