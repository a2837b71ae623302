about: Force error against alpha for NIST's water, with a 1 angstrom mesh and a 10 angstrom cutoff.
system: {file: $FIELDCHECK_DATA/published/nist_spce_cubic4.xyz, units: real, molecule_size: 3}
method: {name: p3m, mesh: 30, cutoff: 10}
sweep:
  order: [3, 5, 7]
  alpha: [0.2, 0.24, 0.28, 0.32, 0.36, 0.42, 0.5]
