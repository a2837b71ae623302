about: A ramp runs backwards, is NaN as it passes zero, or leaves the virial behind.
tags: fault
system: {generate: uniform, n: 300, box: 10, types: 2}
method:
  name: pair-mesh
  mesh: 24
  order: 4
  pairs:
    - {types: [A, B], style: gaussian, amplitude: 10, sigma: 1, ramp: {to: 15, steps: 4}}
    - {types: [A, A], style: gaussian, amplitude: -1, sigma: 1, ramp: {to: 1, steps: 4}}
adapt: all
steps:
  - {set: {step: 1}}
  - {set: {step: 2}}
  - {set: {step: 3}}
  - {set: {step: 4}}
