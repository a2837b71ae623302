about: The number of mesh nodes overflows 32 bits; a quick refusal is as good as the right result.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m, mesh: 1296, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: [order]
may_refuse: true
limits: {relative_force_error: 1e-4, reason: 'the cutoff alone errs, by a hundredth of this'}
