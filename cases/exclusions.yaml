about: Pairs within a molecule are excluded, and some others scaled.
system:
  generate: uniform
  n: 600
  box: [9, 10, 11]
  seed: 3
  min_distance: 0.4
  molecule_size: 3
  exclusions: [[0, 599], [1, 3, 0.5], [10, 300, 0.8333]]
method: {name: p3m, mesh: [24, 27, 30], order: 5, alpha: 0.9, cutoff: 3.8}
adapt: all
sweep: {diff: [ik, ad], part: [total, real]}
