about: The whole Coulomb force on 36 villin headpieces in water, beside GROMACS and OpenMM.
# peers.py writes the file, from the structure and the force field that come with OpenMM.
system: {file: $FIELDCHECK_DATA/villin.data, units: gromacs, special_bonds: [0, 0, 0.833333333333],
         replicate: [3, 3, 4]}
method: {name: p3m, diff: ad}
backends: gpu
precisions: single
sweep:
  - {cutoff: 1, alpha: 2.88, mesh: [108, 100, 112], order: 5}
  - {cutoff: 0.8, alpha: 3.55, mesh: [128, 120, 128], order: 5}
  - {cutoff: 0.775, alpha: 3.716, mesh: [135, 125, 140], order: 5}
  - {cutoff: 0.75, alpha: 3.82, mesh: [120, 112, 126], order: 6}
  - {cutoff: 1, alpha: 2.88, mesh: [108, 100, 112], order: 5, skin: 0.1, motion.drift: 0.0025}
  - {cutoff: 0.8, alpha: 3.55, mesh: [128, 120, 128], order: 5, skin: 0.1, motion.drift: 0.0025}
  - {cutoff: 0.775, alpha: 3.716, mesh: [135, 125, 140], order: 5, skin: 0.1, motion.drift: 0.0025}
  - {cutoff: 0.75, alpha: 3.82, mesh: [120, 112, 126], order: 6, skin: 0.1, motion.drift: 0.0025}
