description: Changes place if Bob yields when good or insists when bad
game: bos-moods
row:
  start: concert
  states:
    concert:
      play: stubborn
      next:
        - {opponent: compromise, type: good, to: lecture}
        - {opponent: stubborn, type: bad, to: lecture}
        - {to: concert}
    lecture:
      play: compromise
      next:
        - {opponent: compromise, type: good, to: concert}
        - {opponent: stubborn, type: bad, to: concert}
        - {to: lecture}
