# Tells agon about the agent in this folder. Every key is optional.
version: 1
# name: my-agent                 # in results; by default, this folder's name
entry: my_player.py              # the file that plays; add :Class if it has several
# interpreter: .venv/bin/python  # by default, the active environment's
