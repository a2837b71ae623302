about: One order's weights are wrong, though they sum to 1.
tags: fault
system: {generate: uniform, n: 300, box: 10}
method:
  name: pair-mesh
  mesh: 32
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 2, sigma: 1}
sweep: {order: [1, 2, 3, 4, 5, 6, 7]}
