about: >-
  The whole Coulomb force on 172,800 atoms of water, for each splitting and window. Only the
  accuracy is given, so the settings are those that a user gets.
system: {file: ../../cases/data/water/spce.xyz, units: gromacs, molecule_size: 3, replicate: 4}
method: {name: p3m, diff: ad}
backends: gpu
precisions: single
sweep:
  splitting: [gaussian, prolate]
  window: [bspline, prolate]
  accuracy: [1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5]
figures:
  - {title: Splittings and windows, x: force_error.relative, y: time.median_s, front: true,
     series: [splitting, window], x_label: relative rms force error, y_label: time (µs),
     y_unit: 1e-6, log: x}
