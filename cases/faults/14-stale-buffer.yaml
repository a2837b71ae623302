about: A buffer keeps the last call's data.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m, mesh: 32, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
steps:
  - {count: 120}
  - {count: 300}
  - {move: 0.2}
