about: Ewald gives the sum of r^-6 over the simple cubic lattice, whatever the splitting.
# Rock salt's sites form that lattice, with r0 = 1/2.
system: {file: ../data/coulomb/madelung_nacl.xyz, lennard_jones: [0.25, 1]}
method: {name: ewald, power: 6, accuracy: 1e-13}
sweep: {alpha: [2, 4]}
expect:
  energy: -2150.8925375558502  # -8 * 8.40192397482754 / (2 r0^6)
  tolerance: 1e-12
  reason: ten times the accuracy asked for, which is that of the forces
