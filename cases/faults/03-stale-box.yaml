about: A solver keeps state from its old box.
tags: fault
system: {generate: uniform, n: 100, box: 100, min_distance: 10}
method: {name: p3m, mesh: 32, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
steps:
  - {resize: 0.05}
  - {resize: 1.01}
