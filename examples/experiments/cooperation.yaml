title: Cooperation against the temptation to defect
# Nowak and May's lattice. The curve is a staircase, since the order of the
# payoffs changes only where b is a ratio of small numbers.
family: spatial
seed: 7
repeats: 10
settings: {size: 200, steps: 500, burn-in: 200}
sweep:
  b: {from: 1.05, to: 2.05, step: 0.05}
  ties: [first, stay]
