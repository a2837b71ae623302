about: A mesh whose sides differ is indexed wrongly.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
sweep:
  - {system.box: [10, 20, 10], mesh: [18, 38, 18]}
  - {system.box: [20, 10, 10], mesh: [38, 18, 18]}
  - {system.box: [10, 10, 20], mesh: [18, 18, 38]}
  - {system.box: [10, 20, 10], mesh: [18, 40, 20]}
properties: axes
