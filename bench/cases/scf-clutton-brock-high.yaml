name: scf-clutton-brock-high
about: 2^23 particles of a Plummer sphere at (20, 12), in Clutton-Brock's basis.
system: {generate: plummer, n: 8388608, seed: 1}
method: {name: scf, basis: clutton-brock, nmax: 20, lmax: 12}
backends: gpu
precisions: double
