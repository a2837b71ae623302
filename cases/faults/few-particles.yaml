about: No particle, or a single one, is more than a kernel was written for.
tags: fault
system: {generate: uniform, box: 10}
method: {name: p3m, mesh: 32, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
sweep: {system.n: [0, 1, 2]}
