about: The direct sum of pair styles in every way that the interface allows, on small systems.
tags: variations
system: {generate: uniform, n: 70, box: [5, 6, 7], types: 3, seed: 16}
method:
  name: pair-direct
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 1.5, sigma: 1.0}
    - {types: [B, A], style: gaussian, amplitude: 4.0, sigma: 1.1, ramp: {to: -2.0, steps: 4}}
    - {types: [B, C], style: gaussian, amplitude: -2.0, sigma: 0.9}
sweep:
  - {step: 1}
  - {system.box: [12, 14]}
  - system.n: 40
    pairs: &every_style
      - {types: [A, B], style: gaussian, amplitude: 1.5, sigma: 0.3}
      - {types: [B, A], style: gaussian_erf, amplitude: 0.5, sigma: 0.4, radius: 0.8}
      - {types: [A, B], style: erf, amplitude: 0.2, sigma: 0.35, radius: 0.6}
      - {types: [B, A], style: table, k: [0, 0.5, 1, 2, 3], u: [3, 2.6, 1.7, -0.2, 0]}
      - {types: [A, B], style: charges, amplitude: -0.4, sigma: 0.5}
      - {style: charges, charges: {A: 1.0, C: -2.0}, amplitude: 0.7, sigma: 0.8}
  - {system.n: 40, system.box: [9, 11], pairs: *every_style}
properties: variations
