family: spatial
seed: 7
repeats: 5
settings: {size: 40, b: 1.3, p: 0.5, steps: 100, burn-in: 50, rule: aspiration}
sweep:
  rule.level: [0, 3, 6]
