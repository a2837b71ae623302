name: pair-2d
about: 2^22 particles of two types on 1024^2.
system: {generate: uniform, n: 4194304, box: [800, 800], types: 2, seed: 1}
method:
  name: pair-mesh
  mesh: [1024, 1024]
  order: 2
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 1, sigma: 1}
    - {types: [A, B], style: gaussian, amplitude: 2, sigma: 1}
    - {types: [B, B], style: gaussian, amplitude: 1, sigma: 1}
precisions: single
