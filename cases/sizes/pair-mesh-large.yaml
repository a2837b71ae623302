about: More particles than 20 bits count.
tags: [size, large]
system: {generate: uniform, n: 1048583, box: 150, types: 2, seed: 27}
method:
  name: pair-mesh
  mesh: 64
  order: 3
  pairs:
    - {types: [A, B], style: gaussian, amplitude: 4, sigma: 3}
    - {types: [B, B], style: gaussian, amplitude: 2, sigma: 3}
adapt: all
