about: Force error against alpha at each order, with Deserno and Holm's parameters.
system: {generate: uniform, n: 100, box: [10, 10, 10], seed: 1}
method: {name: p3m, mesh: [32, 32, 32], cutoff: 4, diff: ik}
sweep:
  order: [1, 2, 3, 4, 5, 6, 7]
  alpha: [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.3, 1.5, 1.8]
