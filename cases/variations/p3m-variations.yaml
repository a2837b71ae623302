about: P3M in every way that the interface allows, on small systems.
tags: variations
system: {generate: uniform, n: 140, box: 6, seed: 11, min_distance: 0.5}
method: {name: p3m, mesh: 12, order: 5, alpha: 0.9, cutoff: 2.9}
adapt: all
sweep:
  - {diff: ik}
  - {diff: ad, order: 4, system.sorted: true, system.box: [6, 7, 8], mesh: [12, 15, 16]}
  - {diff: ik, order: 3, system.n: 141, system.molecule_size: 3, prefactor: 332.06371}
  - {diff: ad, influence: spme}
  - {diff: ad, influence: spme, order: 4, part: reciprocal}
  - {diff: ik, order: 6, part: reciprocal, aliases: 1}
  - {part: real, system.n: 141, system.molecule_size: 3}
  - {diff: ik, slab: 3, mesh: [10, 12, 30], system.n: 71}
  - {diff: ad, slab: 2.5, mesh: [12, 12, 25], system.n: 70}
properties: variations
