about: A prolate window's weights do not sum to 1, or it has the splitting's bandwidth.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m, part: reciprocal, splitting: prolate, bandwidth: 10, cutoff: 3, mesh: 16, order: 5, diff: ad,
         window: prolate, window_bandwidth: 12.5}
adapt: all
