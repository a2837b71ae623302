name: p3m-double
about: 2^20 charges with positions and forces in double, and the mesh in double or in single.
system:
  generate: uniform
  n: 1048576
  box: [101.59366732596476, 101.59366732596476, 101.59366732596476]
  seed: 1
method: {name: p3m, mesh: 128, order: 5, diff: ad, alpha: 0.8, part: reciprocal}
limits: {force_error: 1e-2, reason: the error at which this time is quoted}
backends: gpu
precisions: [double, mixed]
