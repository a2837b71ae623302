about: More calls than a narrow counter or a short cycle holds.
tags: size
system: {generate: uniform, n: 8, box: 4, seed: 32, min_distance: 1}
method: {name: ewald, accuracy: 1e-4}
properties: repeat
repeats: 1100
