# Source: Li et al. 2011
description: Opens DCC, then exploits the meek or copies
game: ipd
start: probe
states:
  probe:
    play: defect
    next: listen-1
  listen-1:
    play: cooperate
    next: {cooperate: listen-2, defect: kind}
  listen-2:
    play: cooperate
    next: {cooperate: exploiting, defect: cross}
  exploiting:
    play: defect
    next: exploiting
  kind:
    play: cooperate
    next: {cooperate: kind, defect: cross}
  cross:
    play: defect
    next: {cooperate: kind, defect: cross}
