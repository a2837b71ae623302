about: The energies of single particles are wrong, though their sum is right.
tags: fault
system: {file: data/three-charges.xyz}
method: {name: p3m, mesh: 32, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
