title: Games 101
competitions:
  - name: bos
    family: repeated
    game: bos
    rounds: 10
    house: [reluctant]
    languages: [machine, python]
    practice: {repeats: 2}
    final: {repeats: 2}
