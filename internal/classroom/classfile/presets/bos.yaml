  - name: bos
    title: Battle of the Sexes
    family: repeated
    game: bos
    rounds: 100
    noise: 0                # the chance that a move is replaced by another
    # These play too, and are not ranked: names from agon list agents, or paths from this file.
    house: [reluctant, punitive, follower, fictitious-play, random]
    languages: [machine, python, java]    # go is the other
    packages: []            # as in [numpy, lib/commons-math.jar]
    # deadline: 2030-03-05 23:59 America/New_York

    move-timeout: 1s
    time-bank: 1s           # what a game's moves may overrun that by, in all
    game-timeout: 5s        # for all of an agent's moves in a match
    start-timeout: 30s
    agent-memory: 256M
    max-states: 1000        # of a machine file

    # In one repeat, each pair plays once in each role.
    practice: {repeats: 5, automatic: true}    # under a minute of CPU for each submission
    final: {repeats: 20}    # 1.5 hours on 8 cores; past 200 students, each meets a sample
    live: {repeats: 1, move-timeout: 3s, time-bank: 15s, grace: 30s, matches: 32}
