about: The mesh part with prolates matches a model that was written apart.
system: {file: ../data/splittings/prolate_triclinic_mesh_ik.xyz}
method: {name: p3m, part: reciprocal, splitting: prolate, bandwidth: 12.5, cutoff: 3.2, mesh: [12, 14, 16], order: 6}
sweep:
  - {window: prolate, window_bandwidth: 15, influence: plain}
  - {window: prolate, window_bandwidth: 15, influence: plain, diff: ad,
     system.file: ../data/splittings/prolate_triclinic_mesh_ad.xyz}
  - {window: prolate, window_bandwidth: 15, diff: ad,
     system.file: ../data/splittings/prolate_triclinic_mesh_ad_optimal.xyz}
  - {system.file: ../data/splittings/prolate_triclinic_mesh_bspline.xyz}
expect: {forces: file, energy: file, virial: file, same_parameters: true, tolerance: 1e-10, reason: the files' `trust`}
