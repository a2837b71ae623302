about: P3M in tilted, rotated and strongly sheared cells, and with positions outside the box.
system: {file: data/coulomb/ewald_rotated.xyz}
method: {name: p3m, accuracy: 1e-4}
sweep:
  system.file:
    - data/coulomb/ewald_rotated.xyz
    - data/coulomb/ewald_sheared.xyz
    - data/coulomb/ewald_outside_box.xyz
  diff: [ik, ad]
