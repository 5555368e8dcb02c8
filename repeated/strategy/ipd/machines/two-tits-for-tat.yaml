# Source: Axelrod 1984
description: Answers a defection with two
game: ipd
start: kind
states:
  kind:
    play: cooperate
    next: {cooperate: kind, defect: two-to-go}
  two-to-go:
    play: defect
    next: {cooperate: one-to-go, defect: two-to-go}
  one-to-go:
    play: defect
    next: {cooperate: kind, defect: two-to-go}
