about: The whole Coulomb force on 486,000 atoms of water, beside GROMACS and OpenMM.
system: {file: ../../../cases/data/water/spce.xyz, units: gromacs, molecule_size: 3,
         replicate: [5, 6, 6]}
method: {name: p3m, diff: ad}
backends: gpu
precisions: single
sweep:
  - {cutoff: 1, alpha: 2.88, mesh: [108, 128, 128], order: 5}
  - {cutoff: 0.8, alpha: 3.52, mesh: [120, 144, 144], order: 5, influence: spme}
  - {cutoff: 0.775, alpha: 3.716, mesh: [135, 160, 160], order: 5}
  - {cutoff: 0.75, alpha: 3.82, mesh: [120, 144, 144], order: 6}
  - {cutoff: 1, alpha: 2.88, mesh: [108, 128, 128], order: 5, skin: 0.1, motion.drift: 0.0025}
  - {cutoff: 0.8, alpha: 3.52, mesh: [120, 144, 144], order: 5, influence: spme,
     skin: 0.1, motion.drift: 0.0025}
  - {cutoff: 0.775, alpha: 3.716, mesh: [135, 160, 160], order: 5, skin: 0.1, motion.drift: 0.0025}
  - {cutoff: 0.75, alpha: 3.82, mesh: [120, 144, 144], order: 6, skin: 0.1, motion.drift: 0.0025}
