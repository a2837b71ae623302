name: scf-large
about: 2^23 particles of a Hernquist sphere at (10, 6), in both precisions.
system: {generate: hernquist, n: 8388608, seed: 1}
method: {name: scf, nmax: 10, lmax: 6}
backends: gpu
