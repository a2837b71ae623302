about: The padding that is chosen for a wide, thin slab meets the accuracy against the true two-dimensional sum.
system: {generate: uniform, n: 61, box: [30, 24, 3], seed: 3, min_distance: 1}
method: {name: p3m, slab: auto, accuracy: 1e-4}
