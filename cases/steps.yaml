about: One solver follows moving particles, a changing box and count, and new parameters.
system: {generate: uniform, n: 500, box: [10, 10, 10], seed: 7, min_distance: 0.5}
method: {name: p3m, mesh: 24, order: 5, alpha: 0.8, cutoff: 4}
adapt: all
sweep: {diff: [ik, ad]}
steps:
  - {move: 0.1}
  - {resize: 1.01}
  - {resize: [0.9, 1.1, 1.2]}
  - {count: 131}
  - {count: 500}
  - {set: {alpha: 0.9}}
  - {set: {order: 4, mesh: [25, 30, 32]}}
