description: Always stubborn
game: bos
start: firm
states:
  firm: {play: stubborn, next: firm}
