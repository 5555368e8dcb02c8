# A competition entry for bos and bos-moods. docs/researchers/negotiator.md explains it.
name: diplomat
description: Insists through three clashes, then tosses a coin for who gives way
game: bos-moods
row: # both seats of bos, and Alice
  start: insisting
  states:
    insisting: {play: stubborn, next: {compromise: insisting, stubborn: one-clash}}
    one-clash: {play: stubborn, next: {compromise: insisting, stubborn: two-clashes}}
    two-clashes: {play: stubborn, next: {compromise: insisting, stubborn: tossing}}
    tossing: # so that two diplomats do not give way together for ever
      play: {mix: {stubborn: 1/2, compromise: 1/2}}
      next:
        - {me: stubborn, opponent: compromise, to: insisting}
        - {me: compromise, opponent: stubborn, to: giving-way}
        - {to: tossing}
    giving-way: {play: compromise, next: {compromise: insisting, stubborn: giving-way}}
column: # Bob, who gives way sooner, since a stubborn Alice suits his bad moods
  start: insisting
  states:
    insisting: {play: stubborn, next: {compromise: having-his-way, stubborn: one-clash}}
    one-clash: {play: stubborn, next: {compromise: having-his-way, stubborn: giving-way}}
    having-his-way:
      play: {good: stubborn, bad: compromise}
      next: {compromise: having-his-way, stubborn: insisting}
    giving-way:
      play: {good: compromise, bad: stubborn}
      next: {compromise: insisting, stubborn: giving-way}
