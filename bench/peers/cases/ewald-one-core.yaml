about: Ewald on one core beside LAMMPS, for 32768 charges at an absolute error of 1e-5.
system: {generate: uniform, n: 32768, box: 32, seed: 1}
method: {name: ewald, alpha: 0.64, cutoff: 5.35, kcut: 4.45}
limits: {force_error: 1e-5, reason: the error at which this time is quoted}
backends: cpu
threads: 1
