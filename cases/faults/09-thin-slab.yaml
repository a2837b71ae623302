about: Threefold padding is too little for a wide, thin slab, and must not be used in place of more.
tags: fault
system: {generate: uniform, n: 100, box: [100, 100, 5], min_distance: 3}
method: {name: p3m, order: 5, alpha: 0.3, cutoff: 9.9}
adapt: all
sweep:
  - {slab: 3, mesh: [64, 64, 10]}
  - {slab: 60, mesh: [64, 64, 200]}
properties: true-slab
