about: The mesh part of a charged system matches LAMMPS, with the background in the virial too.
system: {file: data/coulomb/p3m_ik_net_charge.xyz}
method: {name: p3m, part: reciprocal, mesh: [24, 27, 32], alpha: 0.8, order: 4}
expect:
  forces: file
  energy: file
  # The file's virial, with its energy_background, which LAMMPS leaves out, added to the diagonal.
  virial: [-12.455654295836, 1.4874113562371, -2.0979067012096,
           1.4874113562371, 2.2229166780215, 3.3529646757894,
           -2.0979067012096, 3.3529646757894, -8.6303706258669]
  same_parameters: true
  tolerance: 1e-8
  reason: the file's `trust_textbook`
