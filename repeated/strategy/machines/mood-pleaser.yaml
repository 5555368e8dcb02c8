description: Goes where Bob's last move would have suited him
game: bos-moods
row:
  start: concert
  states:
    concert:
      play: stubborn
      next: &please
        - {opponent: compromise, type: good, to: concert}
        - {opponent: stubborn, type: bad, to: concert}
        - {to: lecture}
    lecture:
      play: compromise
      next: *please
