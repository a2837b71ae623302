about: >-
  Coulomb's law and then dispersion, at the same settings, on the water of water-nist.yaml. Epsilon and
  sigma are those of CHARMM's TIP3P, in which the hydrogens have a C too, so both sum the same pairs.
system: {file: $FIELDCHECK_DATA/published/nist_spce_cubic4.xyz, units: real, molecule_size: 3, replicate: 6}
method: {name: p3m, cutoff: 10, alpha: 0.288, mesh: 128, order: 5, diff: ad}
limits: {relative_force_error: 4.3e-4, reason: the error at which this time is quoted}
precisions: single
sweep:
  - {power: 1}
  - {power: 6, system.lennard_jones: "O:0.1521:3.1506,H:0.046:0.4"}
  - {power: 1, skin: 1, motion.drift: 0.025}
  - {power: 6, skin: 1, motion.drift: 0.025, system.lennard_jones: "O:0.1521:3.1506,H:0.046:0.4"}
