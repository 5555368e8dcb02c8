# Source: Axelrod 1980
# Friedman's entry.
description: Never forgives a defection
game: ipd
start: kind
states:
  kind:
    play: cooperate
    next: {cooperate: kind, defect: unforgiving}
  unforgiving:
    play: defect
    next: unforgiving
