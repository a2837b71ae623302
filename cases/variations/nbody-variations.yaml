about: The direct sum in every way that the interface allows, on small systems.
tags: variations
system: {generate: plummer, n: 140, seed: 14}
method: {name: nbody}
sweep:
  - {softening: 0}
  - {softening: 0.05, G: 43009.1}
  - {softening: 0.01, system.n: 600}
  - {softening: 0.2, softening_kernel: spline}
  - {softening: 0.05, softening_kernel: spline, system.types: 3, softening_by_type: {A: 0.3, C: 0}}
properties: variations
