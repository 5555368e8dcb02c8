description: Gives way once after three clashes in a row
game: bos
start: calm
states:
  calm:
    play: stubborn
    next: {stubborn: one-clash, compromise: calm}
  one-clash:
    play: stubborn
    next: {stubborn: two-clashes, compromise: calm}
  two-clashes:
    play: stubborn
    next: {stubborn: giving-way, compromise: calm}
  giving-way:
    play: compromise
    next: calm
