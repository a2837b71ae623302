about: The whole Coulomb force on water, from half a million atoms to ten million.
system: {file: ../../cases/data/water/spce.xyz, units: gromacs, molecule_size: 3}
method: {name: p3m, cutoff: 1, alpha: 2.88, order: 5, diff: ad}
backends: gpu
precisions: single
sweep:
  - {system.replicate: [5, 6, 6], mesh: [108, 128, 128]}
  - {system.replicate: [9, 9, 9], mesh: 192}
  - {system.replicate: [15, 15, 17], mesh: [320, 320, 360]}
