about: The matrix of a sheared cell is used transposed.
tags: fault
system: {file: ../data/coulomb/ewald_sheared.xyz}
method: {name: ewald, accuracy: 1e-12}
properties: [strain, gradient]
