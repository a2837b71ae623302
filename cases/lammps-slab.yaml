about: The mesh part with the Yeh-Berkowitz correction matches LAMMPS's pppm.
system: {file: data/coulomb/p3m_ik_slab.xyz}
# The file's cell is already padded, and its virial has no slab term.
method: {name: p3m, part: reciprocal, mesh: [24, 27, 60], alpha: 0.8, order: 5, slab: 1}
expect:
  forces: file
  energy: file
  same_parameters: true
  tolerance: 1e-8
  reason: the file's `trust_textbook`
