name: scf-one-core
about: The CPU twin on one core.
system: {generate: hernquist, n: 20000, seed: 1}
method: {name: scf, nmax: 10, lmax: 6}
backends: cpu
threads: 1
