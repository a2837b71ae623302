about: P3M with prolates in every way that the interface allows, on small systems.
tags: variations
system: {generate: uniform, n: 141, box: 6, seed: 18, min_distance: 0.5}
method: {name: p3m, splitting: prolate, bandwidth: 9, cutoff: 2.9, window: prolate, window_bandwidth: 12, mesh: 12, order: 5}
adapt: all
sweep:
  - {diff: ad, system.molecule_size: 3, prefactor: 332.06371}
  - {diff: ik, influence: plain, slab: 3, mesh: [10, 12, 30], system.n: 71}
properties: variations
