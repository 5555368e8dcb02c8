title: The Prisoner's Dilemma as noise rises
# One slip sets two unforgiving strategies against each other for good.
family: repeated
seed: 1980
repeats: 200
settings:
  game: ipd
  rounds: 200
  agents: [tit-for-tat, generous-tit-for-tat, win-stay-lose-shift, gradual, grudger, cooperator, defector, random]
sweep:
  noise: {from: 0, to: 0.1, step: 0.01}
