about: The last particles, which fill no whole block, are left out.
tags: fault
system: {generate: uniform, n: 1031, box: 10, min_distance: 0.5}
method: {name: p3m, mesh: 32, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
