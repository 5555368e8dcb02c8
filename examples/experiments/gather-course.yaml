title: Gather on the course's boards
# Single and mixed teams of every size on five boards, one entrant among eight
# random walkers, and a crowd of 165.
family: gather
seed: 9
repeats: 100
settings:
  preset: course
  players: [champion, hunter, diagonal, cross, handshake]
