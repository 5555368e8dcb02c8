# Tells agon about the agent in this folder. Every key is optional.
version: 1
# name: my-agent                 # in results; by default, this folder's name
# entry: MyAgent                 # the class that plays, if there are several
# jars: [lib/extra.jar]          # libraries that it needs
# game: bos-moods                # what "agon agent check" plays
# role: row                      # or column, if it can play only one
