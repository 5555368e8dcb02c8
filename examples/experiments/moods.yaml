title: Battle of the Sexes, with Bob's moods
# With no agents listed, every built-in that can play enters. For a class, add
#   agents: [entries/*, reluctant, punitive]
family: repeated
seed: 100
repeats: 200
settings:
  game: bos-moods
  rounds: 100
