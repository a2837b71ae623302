about: The mesh part with analytic differentiation matches LAMMPS's pppm.
system: {file: data/coulomb/p3m_ad_order5.xyz}
method: {name: p3m, part: reciprocal, mesh: [24, 27, 32], alpha: 0.8, order: 5, diff: ad}
expect:
  forces: file
  energy: file
  virial: file
  same_parameters: true
  tolerance: 2e-6
  reason: the file's `trust_textbook`; LAMMPS has another influence function and self-force
