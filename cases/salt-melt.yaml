about: P3M's error follows its estimate with either way of differentiating.
system: {generate: uniform, n: 4096, box: [16, 16, 16], seed: 1, min_distance: 0.5}
method: {name: p3m, mesh: [32, 32, 32], alpha: 0.85, cutoff: 4}
adapt: all
sweep: {diff: [ik, ad], order: [3, 5, 7]}
