name: scf-small
about: 2^20 particles of a Hernquist sphere at (10, 6).
system: {generate: hernquist, n: 1048576, seed: 1}
method: {name: scf, nmax: 10, lmax: 6}
backends: gpu
precisions: double
