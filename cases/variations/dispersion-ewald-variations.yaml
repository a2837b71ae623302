about: Ewald's sum of r^-6 in every way that the interface allows, on small systems.
tags: variations
system: {generate: uniform, n: 39, box: 4, seed: 21, min_distance: 0.7, molecule_size: 3}
method: {name: ewald, power: 6, alpha: 1.3, cutoff: 2.6, kcut: 8}
properties: variations
