title: Where cooperators survive under the Fermi rule
# The weak dilemma with four neighbours and no self-play. Cooperators last
# longest at a middling temperature. Near the edge of survival a small lattice
# loses them too soon: for figures to publish, raise size and steps.
family: spatial
seed: 2005
repeats: 3
settings:
  size: 100
  p: 0.5
  neighbors: von-neumann
  self: false
  update: async
  rule: fermi
  steps: 3000
  burn-in: 2000
sweep:
  b: {from: 1, to: 1.09, step: 0.005}
  temperature: [0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56]
