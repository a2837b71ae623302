about: Half the charges crowd into a few mesh cells; `accuracy` is met all the same.
system: {generate: blob, n: 2000, box: [16, 16, 16], seed: 5, min_distance: 0.1}
method: {name: p3m, accuracy: 1e-4}
sweep: {diff: [ik, ad]}
