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
properties: variations
