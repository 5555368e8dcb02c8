description: Always compromises
game: bos
start: yielding
states:
  yielding: {play: compromise, next: yielding}
