about: Ewald in every way that the interface allows, on small systems.
tags: variations
system: {generate: uniform, n: 70, box: 5, seed: 12, min_distance: 0.5}
method: {name: ewald, alpha: 1.1, cutoff: 2.9}
sweep:
  - {kcut: 7}
  - {cutoff: 2.4, alpha: 1.3}
  - {kcut: 7, system.box: [4, 5, 6], system.n: 129, system.molecule_size: 3, prefactor: 14.399645}
  - {kmax: [6, 5, 7]}
  - {kmax: 5, kcut: 7, part: reciprocal}
  - {kcut: 6, slab: 3, system.n: 41}
properties: variations
