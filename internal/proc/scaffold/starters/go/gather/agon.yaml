# Tells agon about the agent in this folder. Every key is optional.
version: 1
# name: my-agent                 # in results; by default, this folder's name
entry: main.go                   # a file of the main package
