about: The energies of single particles are wrong, though their sum is right.
tags: fault
system: {file: data/three-charges.xyz}
method: {name: ewald, accuracy: 1e-12}
