about: The whole Coulomb force on 486,000 atoms of liquid water, at the error of GROMACS's defaults.
system: {file: ../../cases/data/water/spce.xyz, units: gromacs, molecule_size: 3, replicate: [5, 6, 6]}
method: {name: p3m, cutoff: 1, alpha: 2.88, mesh: [108, 128, 128], order: 5, diff: ad}
limits: {relative_force_error: 4.3e-4, reason: the error at which this time is quoted}
precisions: single
sweep:
  - {skin: 0}
  - {skin: 0.1, motion.drift: 0.0025}
  - {motion.strain: 1e-5}
  - {cutoff: 0.75, alpha: 3.82, mesh: [120, 144, 144], order: 6}
