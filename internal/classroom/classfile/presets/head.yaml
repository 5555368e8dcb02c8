# A class, for agon class serve. docs/instructors/class-file.md explains every key.
version: 1
title: Class competition

leaderboard:
  public: true            # anyone who can reach the server may see it
  student-names: false    # show only the names that students give their agents

uploads: {size: 2M, files: 200, per-hour: 30}    # for each student or team

# The costs below suppose 100 programs, at 0.1 s a process and 30 microseconds a move.
competitions:
