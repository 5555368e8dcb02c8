description: Goes where the other last went
game: bos
start: mine
states:
  mine:
    play: stubborn
    next: {stubborn: theirs, compromise: mine}
  theirs:
    play: compromise
    next: {stubborn: theirs, compromise: mine}
