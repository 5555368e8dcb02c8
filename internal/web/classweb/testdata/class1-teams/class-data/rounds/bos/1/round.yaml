# The class server writes this file. It holds the round's seed.
version: 1
repeats: 2
title: "A class's final round"
family: "repeated"
seed: "178844998527657582488387206142716977781"
keep: "moves"
game: "bos"
agents:
  - "../../../agents/bos/entrant-1-v1/a.yaml"
  - "../../../agents/bos/entrant-2-v1/b.yaml"
  - "../../../agents/bos/entrant-4-v1/a.yaml"
  - "reluctant"
settings:
  names:
    - "entrant-1-v1"
    - "entrant-2-v1"
    - "entrant-4-v1"
  "agent-memory": "256M"
  "fresh": "true"
  "game-timeout": "10s"
  "move-timeout": "1s"
  "noise": "0"
  "rounds": "10"
  "start-timeout": "30s"
