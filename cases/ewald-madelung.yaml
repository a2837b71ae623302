about: Rock salt gives Madelung's constant, whatever the splitting.
system: {file: data/coulomb/madelung_nacl.xyz, replicate: 3}
method: {name: ewald, accuracy: 1e-12}
sweep: {alpha: [1.5, 3]}
expect:
  # -M n / r0 with M = 1.747564594633182, n = 108 ion pairs and r0 = 1/2; W is E / 3 on the diagonal.
  energy: -377.4739524407674
  virial: [-125.8246508135891, 0, 0, 0, -125.8246508135891, 0, 0, 0, -125.8246508135891]
  tolerance: 1e-11
  reason: ten times the accuracy asked for, which is that of the forces
