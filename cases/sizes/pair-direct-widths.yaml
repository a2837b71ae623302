about: Each style from far narrower than the cell to wider than it, and balls with sharp edges.
tags: size
system: {generate: uniform, n: 80, box: [5, 6, 7], types: 2, seed: 31}
method: {name: pair-direct}
sweep:
  - pairs: [{types: [A, B], style: gaussian, amplitude: 0.1, sigma: 0.1}]
  - pairs: [{types: [A, B], style: gaussian, amplitude: 900, sigma: 3}]
  - system.n: 2000
    system.box: 50
    pairs: [{types: [A, B], style: gaussian_erf, amplitude: 0.5, sigma: 0.04, radius: 1.6}]
  - pairs: [{types: [A, B], style: gaussian_erf, amplitude: 0.5, sigma: 0.9, radius: 4}]
  - system.n: 2000
    system.box: 50
    pairs: [{types: [A, B], style: erf, amplitude: 0.5, sigma: 0.025, radius: 0.8}]
  - pairs: [{types: [A, B], style: erf, amplitude: 50, sigma: 1.5, radius: 0.1}]
  - pairs: [{style: charges, charges: {A: 1, B: -1}, amplitude: 1, sigma: 0.1}]
  - pairs: [{style: charges, charges: {A: 1, B: 0.5}, amplitude: 30, sigma: 1.5}]
