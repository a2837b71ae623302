about: A padded slab with the Yeh-Berkowitz correction, neutral and charged.
system: {generate: uniform, n: 300, box: [10, 11, 6], seed: 2, min_distance: 0.5}
method: {name: p3m, slab: 3, mesh: [24, 27, 45], order: 5, alpha: 0.8, cutoff: 4}
adapt: all
sweep: {system.n: [300, 301], diff: [ik, ad]}
