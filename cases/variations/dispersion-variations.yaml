about: P3M's sum of r^-6 in every way that the interface allows, on small systems.
tags: variations
system: {generate: uniform, n: 141, box: 6, seed: 20, min_distance: 0.7, molecule_size: 3}
method: {name: p3m, power: 6, mesh: 12, order: 5, alpha: 0.9, cutoff: 2.9, diff: ad}
adapt: all
properties: variations
