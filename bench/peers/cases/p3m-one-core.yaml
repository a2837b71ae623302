about: P3M on one core beside LAMMPS, for 32768 charges at an absolute error of 1e-5.
system: {generate: uniform, n: 32768, box: 32, seed: 1}
method: {name: p3m, mesh: 128, order: 7, diff: ad, alpha: 1.23, cutoff: 2.85}
limits: {force_error: 1e-5, reason: the error at which this time is quoted}
backends: cpu
threads: 1
