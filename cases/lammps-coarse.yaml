about: On a coarse mesh, where LAMMPS's conventions show, the mesh forces are still near its own.
system: {file: data/coulomb/p3m_ik_order3_coarse.xyz}
method: {name: p3m, part: reciprocal, mesh: [12, 15, 16], alpha: 0.8}
sweep:
  - {system.file: data/coulomb/p3m_ik_order3_coarse.xyz, order: 3}
  - {system.file: data/coulomb/p3m_ik_order4_coarse.xyz, order: 4}
expect:
  forces: file # the files trust their energy relative to the mesh sum, which `expect` cannot say
  same_parameters: true
  tolerance: 2e-4
  reason: the files' `trust_textbook`; LAMMPS sums no aliases and keeps the Nyquist planes
