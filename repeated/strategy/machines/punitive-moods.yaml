description: Gives way to Bob's bad moods, until he is stubborn in three good ones
game: bos-moods
row:
  start: no-strikes
  states:
    no-strikes:
      play: stubborn
      next:
        - {opponent: stubborn, type: bad, to: giving-way-0}
        - {opponent: stubborn, type: good, to: one-strike}
        - {to: no-strikes}
    giving-way-0: {play: compromise, next: no-strikes}
    one-strike:
      play: stubborn
      next:
        - {opponent: stubborn, type: bad, to: giving-way-1}
        - {opponent: stubborn, type: good, to: two-strikes}
        - {to: one-strike}
    giving-way-1: {play: compromise, next: one-strike}
    two-strikes:
      play: stubborn
      next:
        - {opponent: stubborn, type: bad, to: giving-way-2}
        - {opponent: stubborn, type: good, to: punishing}
        - {to: two-strikes}
    giving-way-2: {play: compromise, next: two-strikes}
    punishing: {play: stubborn, next: punishing}
