about: A component of the virial is wrong, though the forces are right.
tags: fault
system: {file: data/pairs.xyz}
method: {name: p3m, mesh: 32, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
sweep: {system.frame: [0, 1, 2, 3, 4]}
