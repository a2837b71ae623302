about: A window that is wider than the mesh wraps around more than once.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m, mesh: [3, 4, 5], order: 7, alpha: 0.25, part: reciprocal}
adapt: [diff, influence]
sweep: {diff: [ik, ad]}
