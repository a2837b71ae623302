about: The same water as in water.yaml, with energy and virial.
system: {file: ../../cases/data/water/spce.xyz, units: gromacs, molecule_size: 3, replicate: [5, 6, 6]}
method: {name: p3m, cutoff: 1, alpha: 2.88, mesh: [108, 128, 128], order: 5, diff: ad}
limits: {relative_force_error: 4.3e-4, reason: the error at which this time is quoted}
precisions: single
outputs: [energy, virial]
