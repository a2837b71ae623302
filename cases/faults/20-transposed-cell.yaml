about: The matrix of a sheared cell is used transposed.
tags: fault
system: {file: ../data/coulomb/ewald_sheared.xyz}
method: {name: p3m, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
sweep:
  - {mesh: 32}
  - {mesh: [27, 25, 45]}
  - {mesh: [15, 16, 18], influence: spme, diff: ad, part: reciprocal}
properties: [strain, lattice-shift, mirror]
