about: The same water as in water-nist.yaml, with energy and virial.
system: {file: $FIELDCHECK_DATA/published/nist_spce_cubic4.xyz, units: real, molecule_size: 3, replicate: 6}
method: {name: p3m, cutoff: 10, alpha: 0.288, mesh: 128, order: 5, diff: ad}
limits: {relative_force_error: 4.3e-4, reason: the error at which this time is quoted}
precisions: single
outputs: [energy, virial]
