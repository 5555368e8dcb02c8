description: Follows his mood for a round, then holds out until Alice changes
game: bos-moods
column:
  start: moody
  states:
    moody:
      play: {good: compromise, bad: stubborn}
      next: {stubborn: lecture, compromise: concert}
    lecture:
      play: stubborn
      next: {stubborn: lecture, compromise: moody}
    concert:
      play: compromise
      next: {stubborn: moody, compromise: concert}
