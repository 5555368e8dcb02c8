description: Expects 175 to 75 against reluctant over 100 rounds
game: bos
start: s0
states:
  s0:
    play: stubborn
    next: s0
