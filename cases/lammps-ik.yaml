about: The mesh part matches LAMMPS's pppm at each order, and in a triclinic cell.
system: {file: data/coulomb/p3m_ik_order5.xyz}
method: {name: p3m, part: reciprocal, mesh: [24, 27, 32], alpha: 0.8}
sweep:
  - {system.file: data/coulomb/p3m_ik_order2.xyz, order: 2}
  - {system.file: data/coulomb/p3m_ik_order3.xyz, order: 3}
  - {system.file: data/coulomb/p3m_ik_order4.xyz, order: 4}
  - {system.file: data/coulomb/p3m_ik_order5.xyz, order: 5}
  - {system.file: data/coulomb/p3m_ik_order7.xyz, order: 7}
  - {system.file: data/coulomb/p3m_ik_triclinic.xyz, order: 5, mesh: [27, 30, 32], alpha: 0.75}
expect:
  forces: file
  energy: file
  virial: file
  same_parameters: true
  tolerance: 1e-8
  reason: the files' `trust_textbook`
