about: More calls than a narrow counter or a short cycle holds.
tags: size
system: {generate: plummer, n: 40, seed: 33}
method: {name: scf, nmax: 2, lmax: 2}
adapt: all
properties: repeat
repeats: 1100
