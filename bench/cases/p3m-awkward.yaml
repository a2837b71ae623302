name: p3m-awkward
about: A prime count on a mesh that no tile divides.
system:
  generate: uniform
  n: 1000003
  box: [100, 100, 100]
  seed: 1
method: {name: p3m, mesh: [125, 135, 150], order: 5, diff: ad, alpha: 0.8, part: reciprocal}
precisions: single
