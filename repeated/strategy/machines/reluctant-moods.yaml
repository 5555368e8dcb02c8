description: Gives way once after Bob is stubborn in a bad mood three times in a row
game: bos-moods
row:
  start: calm
  states:
    calm:
      play: stubborn
      next:
        - {opponent: stubborn, type: bad, to: one-clash}
        - {to: calm}
    one-clash:
      play: stubborn
      next:
        - {opponent: stubborn, type: bad, to: two-clashes}
        - {to: calm}
    two-clashes:
      play: stubborn
      next:
        - {opponent: stubborn, type: bad, to: giving-way}
        - {to: calm}
    giving-way:
      play: compromise
      next: calm
