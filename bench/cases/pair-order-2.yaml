name: pair-order-2
about: 2^22 particles of two types on 128^3, cloud in cell.
system: {generate: uniform, n: 4194304, box: 100, types: 2, seed: 1}
method:
  name: pair-mesh
  mesh: 128
  order: 2
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 1, sigma: 1}
    - {types: [A, B], style: gaussian, amplitude: 2, sigma: 1}
    - {types: [B, B], style: gaussian, amplitude: 1, sigma: 1}
precisions: single
