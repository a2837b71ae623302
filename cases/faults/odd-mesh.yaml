about: An odd or prime mesh has no Nyquist plane, and no fast transform.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
sweep: {mesh: [[27, 25, 15], [31, 29, 23]], diff: [ik, ad]}
