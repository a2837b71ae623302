about: A kernel fails past 511 mesh points along one axis.
tags: fault
system: {generate: uniform, n: 200, box: 10, min_distance: 0.6}
method: {name: p3m, order: 4, alpha: 0.4, part: reciprocal}
adapt: all
sweep:
  mesh:
    - [8, 8, 511]
    - [8, 8, 512]
    - [8, 8, 1025]
    - [8, 511, 8]
    - [8, 512, 8]
    - [8, 1025, 8]
    - [511, 8, 8]
    - [512, 8, 8]
    - [1025, 8, 8]
