about: P3M's mesh part at density 1 and a spacing of 0.8, with 2^22 particles in random order, sorted, and clustered.
system: {generate: uniform, n: 4194304, box: 161.2699, seed: 1}
method: {name: p3m, mesh: 216, order: 5, diff: ad, alpha: 0.8, part: reciprocal}
backends: gpu
precisions: [double, single]
sweep:
  - {system.sorted: false}
  - {system.sorted: true}
  - {system.generate: blob}
