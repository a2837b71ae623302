about: The whole force on more charges and excluded pairs than 16 bits count.
tags: [size, large]
system: {generate: uniform, n: 70002, box: 60, seed: 21, molecule_size: 3}
method: {name: p3m, mesh: 60, order: 4, alpha: 0.6, cutoff: 4}
adapt: all
