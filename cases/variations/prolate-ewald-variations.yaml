about: Ewald with the prolate splitting in every way that the interface allows, on small systems.
tags: variations
system: {generate: uniform, n: 39, box: 4, seed: 19, min_distance: 0.5, molecule_size: 3}
method: {name: ewald, splitting: prolate, bandwidth: 9, cutoff: 2.4}
properties: variations
