about: The direct sum in every way that the interface allows, on small systems.
tags: variations
system: {generate: plummer, n: 140, seed: 14}
method: {name: nbody}
sweep:
  - {softening: 0}
  - {softening: 0.05, G: 43009.1}
  - {softening: 0.01, system.n: 600}
properties: variations
