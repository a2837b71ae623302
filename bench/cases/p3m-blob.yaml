name: p3m-blob
about: Half of 2^20 charges crowd into a few tiles.
system:
  generate: blob
  n: 1048576
  box: [101.59366732596476, 101.59366732596476, 101.59366732596476]
  seed: 1
method: {name: p3m, mesh: 128, order: 5, diff: ad, alpha: 0.8, part: reciprocal}
precisions: single
