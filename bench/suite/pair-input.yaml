about: Two types of Gaussian at density 4.2 and a spacing of 0.8 sigma, with 2^22 particles in random order, sorted, and clustered.
system: {generate: uniform, types: 2, n: 4194304, box: 100.0000, seed: 1}
method:
  name: pair-mesh
  mesh: 128
  order: 3
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 1, sigma: 1}
    - {types: [A, B], style: gaussian, amplitude: 2, sigma: 1}
    - {types: [B, B], style: gaussian, amplitude: 1, sigma: 1}
backends: gpu
sweep:
  - {system.sorted: false}
  - {system.sorted: true}
  - {system.generate: blob}
