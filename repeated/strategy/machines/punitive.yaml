description: Gives way twice, then never again
game: bos
start: trusting
states:
  trusting:
    play: stubborn
    next: {stubborn: first-concession, compromise: trusting}
  first-concession:
    play: compromise
    next: wary
  wary:
    play: stubborn
    next: {stubborn: last-concession, compromise: wary}
  last-concession:
    play: compromise
    next: punishing
  punishing:
    play: stubborn
    next: punishing
