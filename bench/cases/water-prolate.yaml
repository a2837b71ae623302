about: The same water as in water.yaml with prolates, and then a box of 21,600 atoms.
system: {file: ../../cases/data/water/spce.xyz, units: gromacs, molecule_size: 3, replicate: [5, 6, 6]}
method: {name: p3m, splitting: prolate, cutoff: 0.6, bandwidth: 10.7, window: prolate, window_bandwidth: 12.4,
         mesh: [108, 128, 128], order: 5, diff: ad}
limits: {relative_force_error: 4.3e-4, reason: the error at which this time is quoted}
precisions: single
sweep:
  - {skin: 0}
  - {skin: 0.1, motion.drift: 0.0025, block: 128}
  - {cutoff: 0.505, bandwidth: 10.68, order: 6, window_bandwidth: 13.6}
  - {system.replicate: 2, mesh: 48, cutoff: 0.545}
  - {system.replicate: 2, mesh: 48, cutoff: 0.545, skin: 0.1, motion.drift: 0.0025}
