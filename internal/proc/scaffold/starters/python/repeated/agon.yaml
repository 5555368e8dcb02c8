# Tells agon about the agent in this folder. Every key is optional.
version: 1
# name: my-agent                 # in results; by default, this folder's name
entry: my_agent.py               # the file that plays; add :Class if it has several
# interpreter: .venv/bin/python  # by default, the active environment's
# game: bos-moods                # what "agon agent check" plays
# role: row                      # or column, if it can play only one
