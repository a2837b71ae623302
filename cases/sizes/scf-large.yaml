about: More particles than 20 bits count.
tags: [size, large]
system: {generate: plummer, n: 1048583, seed: 25}
method: {name: scf, nmax: 2, lmax: 1}
adapt: all
