# Source: Case
# From "The Evolution of Trust".
description: Opens CDCC, then exploits the meek or copies
game: ipd
start: greet
states:
  greet:
    play: cooperate
    next: {cooperate: probe, defect: wary-probe}
  probe:
    play: defect
    next: {cooperate: listen-1, defect: answered}
  listen-1:
    play: cooperate
    next: {cooperate: listen-2, defect: kind}
  listen-2:
    play: cooperate
    next: {cooperate: exploiting, defect: cross}
  wary-probe:
    play: defect
    next: answered
  answered:
    play: cooperate
    next: kind
  exploiting:
    play: defect
    next: exploiting
  kind:
    play: cooperate
    next: {cooperate: kind, defect: cross}
  cross:
    play: defect
    next: {cooperate: kind, defect: cross}
