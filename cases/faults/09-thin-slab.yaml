about: Threefold padding is too little for a wide, thin slab, and must not be used in place of more.
tags: fault
system: {generate: uniform, n: 100, box: [100, 100, 5], min_distance: 3}
method: {name: p3m, order: 5, alpha: 0.15, cutoff: 25}
sweep:
  - {slab: 3, mesh: [48, 48, 8]}
  - {slab: 60, mesh: [48, 48, 144]}
properties: true-slab
