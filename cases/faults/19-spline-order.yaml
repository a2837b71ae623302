about: One order's weights are wrong, though they sum to 1.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m, mesh: 32, alpha: 0.8, part: reciprocal}
adapt: all
sweep: {order: [1, 2, 3, 4, 5, 6, 7]}
