# Tells agon about the agent in this folder. Every key is optional.
version: 1
# name: my-agent                 # in results; by default, this folder's name
# entry: MyPlayer                # the class that plays, if there are several
# jars: [lib/extra.jar]          # libraries that it needs
