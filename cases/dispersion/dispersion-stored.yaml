about: Ewald's sum of r^-6 matches converged sums that were computed apart.
system: {file: ../data/splittings/dispersion_triclinic.xyz}
method: {name: ewald, power: 6, accuracy: 1e-13}
sweep:
  system.file:
    - ../data/splittings/dispersion_triclinic.xyz
    - ../data/splittings/dispersion_small_cell.xyz
    - ../data/splittings/dispersion_exclusions.xyz
expect: {forces: file, energy: file, virial: file, tolerance: 1e-11, reason: the files' `trust`}
