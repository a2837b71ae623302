about: The same water as in water-nist.yaml, with the prolate splitting and window.
system: {file: $FIELDCHECK_DATA/published/nist_spce_cubic4.xyz, units: real, molecule_size: 3, replicate: 6}
method: {name: p3m, splitting: prolate, window: prolate, mesh: 128, diff: ad}
limits: {relative_force_error: 4.3e-4, reason: the error at which this time is quoted}
precisions: single
sweep:
  - {cutoff: 5.15, bandwidth: 10.9, order: 6, window_bandwidth: 13.2}
  - {cutoff: 6.1, bandwidth: 10.8, order: 5, window_bandwidth: 12.5, block: 128, skin: 1, motion.drift: 0.025}
