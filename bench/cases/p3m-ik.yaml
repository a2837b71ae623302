name: p3m-ik
about: 2^20 charges, differentiated in Fourier space.
system:
  generate: uniform
  n: 1048576
  box: [101.59366732596476, 101.59366732596476, 101.59366732596476]
  seed: 1
method: {name: p3m, mesh: 128, order: 5, diff: ik, alpha: 0.8, part: reciprocal}
precisions: single
