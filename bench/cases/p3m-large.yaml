name: p3m-large
about: 2^23 charges, which no longer fit in cache.
system:
  generate: uniform
  n: 8388608
  box: [203.18733465192952, 203.18733465192952, 203.18733465192952]
  seed: 1
method: {name: p3m, mesh: 256, order: 5, diff: ad, alpha: 0.8, part: reciprocal}
precisions: single
