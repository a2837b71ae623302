name: scf-high-order
about: 2^23 particles at (20, 12).
system: {generate: hernquist, n: 8388608, seed: 1}
method: {name: scf, nmax: 20, lmax: 12}
backends: gpu
precisions: double
