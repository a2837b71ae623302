about: Crowded cells, and long, prime and tiny meshes.
tags: size
system: {generate: uniform, n: 256, box: 8, types: 2, seed: 28}
method:
  name: pair-mesh
  order: 4
  pairs:
    - {types: [A, B], style: gaussian, amplitude: 4, sigma: 1.5}
    - {types: [B, B], style: gaussian, amplitude: 2, sigma: 2}
sweep:
  - {mesh: 6, system.generate: blob, system.n: 3001}
  - {mesh: [8, 8, 1025]}
  - {mesh: [513, 8, 8]}
  - {mesh: [8, 512, 8]}
  - {mesh: [11, 13, 17]}
  - {mesh: [3, 4, 5], order: 7, system.box: [3, 4, 5]}
