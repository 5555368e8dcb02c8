  - name: gather-mixed
    title: Gather in mixed teams
    family: gather
    teams: mixed            # seats are dealt at random, and each student is graded on their own effect
    # Each size on each board makes 20 settings.
    n: [2, 3, 5, 8]
    boards: [15x22, 35x35, 76x50, 2x75, 92x1]
    max-turns: 1000         # the score of a game that does not finish; a low cap steadies the effects
    # The teammates in checks and practice: names from agon list players, or paths from this file.
    house: [random, handshake, hunter]
    languages: [python, java]    # go is the other
    packages: []            # as in [numpy, lib/commons-math.jar]
    # deadline: 2030-03-05 23:59 America/New_York

    move-timeout: 1s
    time-bank: 1s           # what a game's moves may overrun that by, in all
    game-timeout: 10s       # for all of a player's moves in a game
    start-timeout: 30s
    agent-memory: 256M      # for each of a game's n processes

    # Games are counted in each setting, for each entrant.
    practice: {games: 50, automatic: true}    # under a minute of CPU for each submission
    final: {games: 50}      # about 2 hours on 8 cores, in proportion to the class
    live: {games: 1, n: 3, boards: 15x22, max-turns: 300, move-timeout: 3s, time-bank: 15s, grace: 30s}
