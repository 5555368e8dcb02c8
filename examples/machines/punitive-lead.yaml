description: Expects 14 to 6 against punitive over 100 rounds
game: bos
start: s0
states:
  s0:
    play: stubborn
    next: s0
