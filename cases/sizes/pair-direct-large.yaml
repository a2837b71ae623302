about: More particles than 16 bits count.
tags: [size, large]
system: {generate: uniform, n: 70001, box: 80, types: 2, seed: 29}
method:
  name: pair-direct
  pairs:
    - {types: [A, B], style: gaussian, amplitude: 4, sigma: 0.5}
    - {types: [B, B], style: gaussian, amplitude: 2, sigma: 0.5}
