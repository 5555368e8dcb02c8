# Tells agon about the agent in this folder. Every key is optional.
version: 1
# name: my-agent                 # in results; by default, this folder's name
entry: main.go                   # a file of the main package
# game: bos-moods                # what "agon agent check" plays
# role: row                      # or column, if it can play only one
