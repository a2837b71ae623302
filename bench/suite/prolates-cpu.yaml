about: >-
  The Gaussian splitting with a B-spline, and both prolates, on one core. Each has several meshes around
  its fastest, with about the shortest cutoff that gives 32768 charges an absolute error of 1e-5.
system: {generate: uniform, n: 32768, box: 32, seed: 1}
method: {name: p3m, order: 8, diff: ad}
limits: {force_error: 1e-5, reason: the error at which this time is quoted}
backends: cpu
threads: 1
sweep:
  - {mesh: 96, alpha: 1.11, cutoff: 3.17}
  - {mesh: 108, alpha: 1.235, cutoff: 2.85}
  - {mesh: 120, alpha: 1.36, cutoff: 2.58}
  - {mesh: 128, alpha: 1.23, cutoff: 2.85, order: 7}
  - {splitting: prolate, window: prolate, mesh: 64, bandwidth: 15.65, cutoff: 2.84, window_bandwidth: 19.5}
  - {splitting: prolate, window: prolate, mesh: 72, bandwidth: 15.78, cutoff: 2.55, window_bandwidth: 19.5}
  - {splitting: prolate, window: prolate, mesh: 80, bandwidth: 15.8, cutoff: 2.3, window_bandwidth: 19.5}
  - {splitting: prolate, window: prolate, mesh: 96, bandwidth: 15.85, cutoff: 1.93, window_bandwidth: 19.5}
