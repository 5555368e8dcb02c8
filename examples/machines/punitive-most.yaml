description: Expects 302 to 678 against punitive over 100 rounds
game: bos
start: s0
states:
  s0:
    play: stubborn
    next: {stubborn: s0, compromise: s1}
  s1:
    play: stubborn
    next: {stubborn: s1, compromise: s2}
  s2:
    play: compromise
    next: s2
