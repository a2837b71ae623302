about: Ewald matches the stored energies and virials of seven crystals, whose forces vanish.
system: {file: data/coulomb/madelung_nacl.xyz}
method: {name: ewald, accuracy: 1e-12}
sweep:
  system.file:
    - data/coulomb/madelung_nacl.xyz
    - data/coulomb/madelung_cscl.xyz
    - data/coulomb/madelung_zincblende.xyz
    - data/coulomb/madelung_fluorite.xyz
    - data/coulomb/madelung_ocp_sc.xyz
    - data/coulomb/madelung_ocp_bcc.xyz
    - data/coulomb/madelung_ocp_fcc.xyz
expect: {forces: file, energy: file, virial: file, tolerance: 1e-10, reason: the files' `trust`}
