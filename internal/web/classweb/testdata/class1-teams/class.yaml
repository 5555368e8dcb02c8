title: Games 101
competitions:
  - {name: bos, game: bos, rounds: 10, house: [reluctant], languages: [machine], practice: {automatic: false}, final: {repeats: 2}}
  - {name: lab-2, game: bos, rounds: 10, house: [reluctant], languages: [machine], practice: {automatic: false}, final: {repeats: 2}}
