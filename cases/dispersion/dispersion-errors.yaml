about: P3M's error in r^-6 follows its estimate.
system: {generate: uniform, n: 500, box: 9, seed: 1, min_distance: 0.3}
method: {name: p3m, power: 6, mesh: 24, cutoff: 3}
adapt: all
sweep: {order: [3, 5, 7], alpha: [0.7, 1.0, 1.3], diff: [ik, ad]}
