name: scf-clutton-brock
about: 2^23 particles of a Plummer sphere at (10, 6), in Clutton-Brock's basis.
system: {generate: plummer, n: 8388608, seed: 1}
method: {name: scf, basis: clutton-brock, nmax: 10, lmax: 6}
backends: gpu
