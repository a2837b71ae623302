about: Each part on more charges than 16 bits count, and the whole on thousands.
tags: [size, large]
system: {generate: uniform, n: 70001, box: 60, seed: 23}
method: {name: ewald, accuracy: 1e-5}
sweep:
  - {part: real, alpha: 1.5}
  - {part: reciprocal, alpha: 0.06}
  - {system.n: 4097, system.box: 20}
