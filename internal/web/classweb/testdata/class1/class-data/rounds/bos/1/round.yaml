# The class server writes this file. It holds the round's seed.
version: 1
repeats: 2
title: "A class's final round"
family: "repeated"
seed: "66067354024167711937620572741655530295"
keep: "moves"
game: "bos"
agents:
  - "../../../agents/bos/entrant-1-v2/m.yaml"
  - "../../../agents/bos/entrant-2-v1/m.yaml"
  - "reluctant"
settings:
  names:
    - "entrant-1-v2"
    - "entrant-2-v1"
  "agent-memory": "256M"
  "fresh": "true"
  "game-timeout": "10s"
  "move-timeout": "1s"
  "noise": "0"
  "rounds": "10"
  "start-timeout": "30s"
