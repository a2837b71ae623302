about: The example's Gaussian window beside P3M, each with the parameters that it chooses
system: {generate: uniform, n: 1000, box: 10, seed: 6, min_distance: 0.5}
method: {name: gauss-mesh}
sweep: {accuracy: [1e-2, 1e-3, 1e-4, 1e-5, 1e-6]}
beside:
  - method: {name: p3m}
    sweep: {accuracy: [1e-3, 1e-4, 1e-5, 1e-6, 1e-7]}
