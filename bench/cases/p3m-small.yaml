name: p3m-small
about: 2^15 charges, where launches outweigh the work.
system:
  generate: uniform
  n: 32768
  box: [32, 32, 32]
  seed: 1
method: {name: p3m, mesh: 48, order: 4, diff: ad, alpha: 0.8, part: reciprocal}
