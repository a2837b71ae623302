about: A component of the virial is not the derivative of the energy under strain.
tags: fault
system: {file: data/pairs.xyz}
method: {name: ewald, accuracy: 1e-12}
sweep: {system.frame: [0, 1, 2, 3, 4]}
properties: strain
