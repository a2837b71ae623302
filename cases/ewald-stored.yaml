about: Ewald matches the converged sums of OpenMM and LAMMPS, in any cell.
system: {file: data/coulomb/ewald_cubic.xyz}
method: {name: ewald, accuracy: 1e-12}
sweep:
  system.file:
    - data/coulomb/ewald_cubic.xyz
    - data/coulomb/ewald_elongated.xyz
    - data/coulomb/ewald_sheared.xyz
    - data/coulomb/ewald_rotated.xyz
    - data/coulomb/ewald_net_charge.xyz
    - data/coulomb/ewald_two_charges.xyz
    - data/coulomb/ewald_outside_box.xyz
expect: {forces: file, energy: file, virial: file, tolerance: 1e-10, reason: the files' `trust`}
