about: The mesh part of 2^20 charges, with its energy, beside torch-pme.
system: {generate: uniform, n: 1048576, box: 101.59366732596476, min_distance: 0.25, seed: 1}
method: {name: p3m, diff: ad, alpha: 0.8, part: reciprocal}
outputs: [energy]
backends: gpu
precisions: single
sweep:
  - {mesh: 128, order: 5}
  - {mesh: 160, order: 6}
