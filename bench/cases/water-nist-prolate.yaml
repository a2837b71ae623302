about: The same water as in water-nist.yaml, with the prolate splitting and window.
system: {file: $FIELDCHECK_DATA/published/nist_spce_cubic4.xyz, units: real, molecule_size: 3, replicate: 6}
method: {name: p3m, splitting: prolate, cutoff: 6.15, bandwidth: 10.8, window: prolate, window_bandwidth: 12.4, mesh: 128, order: 5, diff: ad}
limits: {relative_force_error: 4.3e-4, reason: the error at which this time is quoted}
precisions: single
sweep:
  - {skin: 0}
  - {skin: 1, motion.drift: 0.025}
