about: Two dimensions, at every order.
system: {generate: uniform, n: 1500, box: [32, 25], types: 2, seed: 1}
method:
  name: pair-mesh
  mesh: [80, 63]
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 1.5, sigma: 1}
    - {types: [A, B], style: gaussian, amplitude: 4, sigma: 1.25}
    - {types: [B, B], style: gaussian, amplitude: 2.5, sigma: 0.75}
adapt: all
sweep: {order: [1, 2, 3, 4, 5, 6, 7]}
