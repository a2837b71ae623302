about: More than a hundred waves along one cell vector.
tags: size
system: {generate: uniform, n: 64, box: [3, 4, 150], seed: 24, min_distance: 0.6}
method: {name: ewald, alpha: 0.9, accuracy: 1e-10}
