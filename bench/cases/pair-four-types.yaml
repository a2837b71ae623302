name: pair-four-types
about: 2^22 particles of four types on 128^3, with all ten pairs.
system: {generate: uniform, n: 4194304, box: 100, types: 4, seed: 1}
method:
  name: pair-mesh
  mesh: 128
  order: 2
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 1, sigma: 1}
    - {types: [A, B], style: gaussian, amplitude: 2, sigma: 1}
    - {types: [A, C], style: gaussian, amplitude: 2, sigma: 1}
    - {types: [A, D], style: gaussian, amplitude: 2, sigma: 1}
    - {types: [B, B], style: gaussian, amplitude: 1, sigma: 1}
    - {types: [B, C], style: gaussian, amplitude: 2, sigma: 1}
    - {types: [B, D], style: gaussian, amplitude: 2, sigma: 1}
    - {types: [C, C], style: gaussian, amplitude: 1, sigma: 1}
    - {types: [C, D], style: gaussian, amplitude: 2, sigma: 1}
    - {types: [D, D], style: gaussian, amplitude: 1, sigma: 1}
precisions: single
