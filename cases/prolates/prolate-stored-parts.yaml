about: Ewald's two parts with the prolate splitting match sums that were computed apart.
system: {file: ../data/splittings/prolate_cubic_real.xyz}
method: {name: ewald, splitting: prolate, bandwidth: 10, cutoff: 3, part: real}
sweep:
  - {part: real}
  - {part: reciprocal, system.file: ../data/splittings/prolate_cubic_reciprocal.xyz}
  - {part: reciprocal, kmax: 6, system.file: ../data/splittings/prolate_cubic_waves.xyz}
  - {bandwidth: 12.5, cutoff: 3.2, system.file: ../data/splittings/prolate_triclinic_real.xyz}
  - {bandwidth: 12.5, cutoff: 3.2, part: reciprocal, system.file: ../data/splittings/prolate_triclinic_reciprocal.xyz}
expect: {forces: file, energy: file, virial: file, same_parameters: true, tolerance: 1e-10, reason: the files' `trust`}
