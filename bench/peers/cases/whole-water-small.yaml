about: The whole Coulomb force on 21,600 atoms of water, beside GROMACS and OpenMM.
system: {file: ../../../cases/data/water/spce.xyz, units: gromacs, molecule_size: 3,
         replicate: 2}
method: {name: p3m, diff: ad}
backends: gpu
precisions: single
sweep:
  - {cutoff: 1, alpha: 2.88, mesh: 48, order: 4, influence: spme}
  - {cutoff: 0.82, alpha: 3.47, mesh: 48, order: 5}
  - {cutoff: 0.78, alpha: 3.65, mesh: 64, order: 4, influence: spme}
  - {cutoff: 0.7, alpha: 4.07, mesh: 72, order: 4, influence: spme}
  - {cutoff: 1, alpha: 2.88, mesh: 48, order: 4, influence: spme, skin: 0.1, motion.drift: 0.0025}
  - {cutoff: 0.82, alpha: 3.47, mesh: 48, order: 5, skin: 0.1, motion.drift: 0.0025}
  - {cutoff: 0.78, alpha: 3.65, mesh: 64, order: 4, influence: spme,
     skin: 0.1, motion.drift: 0.0025}
