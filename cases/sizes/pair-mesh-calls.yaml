about: More calls than a narrow counter or a short cycle holds.
tags: size
system: {generate: uniform, n: 40, box: 5, types: 2, seed: 35}
method:
  name: pair-mesh
  mesh: 8
  order: 4
  pairs:
    - {types: [A, B], style: gaussian, amplitude: 4, sigma: 1.2}
    - {types: [B, B], style: gaussian, amplitude: 2, sigma: 1.2}
adapt: all
properties: repeat
repeats: 1100
