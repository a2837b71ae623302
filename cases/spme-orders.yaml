about: Smooth PME at every order on an even, sheared mesh, and one solver switched to P3M and back.
system: {file: data/coulomb/spme_triclinic.xyz}
method: {name: p3m, influence: spme, diff: ad, mesh: [8, 10, 12], alpha: 0.7, cutoff: 4}
adapt: [mesh, cutoff]
sweep: {order: [2, 3, 4, 6, 7]}
steps:
  - {set: {influence: optimal}}
  - {set: {influence: spme}}
