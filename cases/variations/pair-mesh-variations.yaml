about: The pair mesh in every way that the interface allows, on small systems.
tags: variations
system: {generate: uniform, n: 140, box: 5, types: 3, seed: 15}
method:
  name: pair-mesh
  mesh: 10
  order: 4
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 1.5, sigma: 1.0}
    - {types: [B, A], style: gaussian, amplitude: 4.0, sigma: 1.1, ramp: {to: -2.0, steps: 4}}
    - {types: [B, C], style: gaussian, amplitude: -2.0, sigma: 0.9}
adapt: all
sweep:
  - {step: 1}
  - {order: 2, deconvolve: false, system.box: [5, 6, 7], mesh: [10, 12, 15]}
  - {order: 3, system.box: [12, 14], mesh: [24, 25], system.n: 270}
  - {system.types: 1, pairs: [{types: [A, A], style: gaussian, amplitude: 1.5, sigma: 1.0}]}
  - order: 5
    pairs:
      - {types: [A, B], style: gaussian_erf, amplitude: 0.5, sigma: 0.9, radius: 1.2}
      - {types: [C, C], style: erf, amplitude: 0.1, sigma: 1.0, radius: 1.0}
      - {style: charges, charges: {A: 1.0, B: -1.0}, amplitude: 0.7, sigma: 0.8}
      - {types: [A, C], style: table, k: [0, 0.5, 1, 2, 3], u: [3, 2.6, 1.7, -0.2, 0]}
  - order: 6
    system.box: [12, 14]
    system.types: 2
    mesh: [20, 24]
    pairs:
      - {types: [A, B], style: gaussian, amplitude: 1.5, sigma: 1.0}
      - {types: [B, A], style: gaussian_erf, amplitude: 0.5, sigma: 0.9, radius: 1.2}
      - {types: [A, B], style: erf, amplitude: 0.1, sigma: 1.0, radius: 1.0}
      - {types: [B, A], style: table, k: [0, 0.5, 1, 2, 3], u: [3, 2.6, 1.7, -0.2, 0]}
      - {types: [A, B], style: charges, amplitude: -0.4, sigma: 0.8}
properties: variations
