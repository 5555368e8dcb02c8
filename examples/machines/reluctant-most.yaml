description: Expects 300 to 700 against reluctant over 100 rounds
game: bos
start: s0
states:
  s0:
    play: compromise
    next: s0
