about: The whole Coulomb force on NIST's box of SPC/E water, tiled. Lengths are in ångström.
system: {file: $FIELDCHECK_DATA/published/nist_spce_cubic4.xyz, units: real, molecule_size: 3, replicate: 6}
method: {name: p3m, cutoff: 10, alpha: 0.288, mesh: 128, order: 5, diff: ad}
limits: {relative_force_error: 4.3e-4, reason: the error at which this time is quoted}
precisions: single
sweep:
  - {skin: 0}
  - {skin: 1, motion.drift: 0.025}
  - {cutoff: 7.5, alpha: 0.382, mesh: 144, order: 6}
  - {system.replicate: [5, 4, 3], cutoff: 9, alpha: 0.32, mesh: [120, 96, 72]}
  - {system.replicate: 2, mesh: 64, order: 4}
