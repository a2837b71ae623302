name: p3m-real
about: The real-space part of 2^20 charges, cell list included.
system:
  generate: uniform
  n: 1048576
  box: [101.59366732596476, 101.59366732596476, 101.59366732596476]
  seed: 1
method: {name: p3m, alpha: 0.8, cutoff: 3.5, part: real}
precisions: single
