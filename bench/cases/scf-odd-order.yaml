name: scf-odd-order
about: 2^23 particles at (13, 7), for which nothing was tuned.
system: {generate: hernquist, n: 8388608, seed: 1}
method: {name: scf, nmax: 13, lmax: 7}
backends: gpu
precisions: double
