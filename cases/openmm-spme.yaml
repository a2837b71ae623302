about: Smooth PME's mesh part is OpenMM's, on meshes coarse enough to tell the methods apart.
system: {file: data/coulomb/spme_ortho.xyz}
method: {name: p3m, influence: spme, diff: ad, order: 5, alpha: 0.9, part: reciprocal}
sweep:
  - {mesh: [10, 12, 14]}
  - {mesh: [9, 15, 21], system.file: data/coulomb/spme_triclinic.xyz}
expect:
  forces: file
  energy: file
  same_parameters: true
  tolerance: 1e-11
  reason: the same sums in double precision
