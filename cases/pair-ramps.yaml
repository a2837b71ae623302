about: Ramps from 10 to 15 and from -1 through 0 to 1 equal a fresh solver at every step.
system: {generate: uniform, n: 500, box: [8, 9, 10], types: 2, seed: 4}
method:
  name: pair-mesh
  mesh: [20, 21, 24]
  order: 4
  pairs:
    - {types: [A, B], style: gaussian, amplitude: 10, sigma: 1, ramp: {to: 15, steps: 4}}
    - {types: [A, A], style: gaussian, amplitude: -1, sigma: 0.9, ramp: {to: 1, steps: 4}}
adapt: all
steps:
  - {set: {step: 1}}
  - {set: {step: 2}}
  - {set: {step: 3}}
  - {set: {step: 4}}
  - {set: {step: 5}}
