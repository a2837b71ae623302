about: One solver follows moving particles, a changing box and count, and new parameters.
system: {generate: uniform, n: 500, box: [9, 9, 9], types: 2, seed: 5}
method:
  name: pair-mesh
  accuracy: 1e-3
  pairs:
    - {types: [A, B], style: gaussian, amplitude: 5, sigma: 1}
    - {types: [B, B], style: gaussian, amplitude: 2, sigma: 1.2}
adapt: all
steps:
  - {move: 0.3}
  - {resize: [0.9, 1.1, 1.2]}
  - {count: 331}
  - {set: {pairs.0.sigma: 0.8}}
  - {set: {pairs.1.types: [A, A], deconvolve: true}}
