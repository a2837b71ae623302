name: p3m-error-1e-4
about: 2^20 charges at density 1, to an absolute rms error of 1e-4.
system:
  generate: uniform
  n: 1048576
  box: [101.59366732596476, 101.59366732596476, 101.59366732596476]
  seed: 1
method: {name: p3m, mesh: 192, order: 7, diff: ad, alpha: 0.8, part: reciprocal}
limits: {force_error: 1e-4, reason: the error at which this time is quoted}
precisions: single
