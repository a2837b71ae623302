about: The derivative is not zeroed on the Nyquist planes, which breaks mirror symmetry.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m, mesh: 32, order: 7, alpha: 2.016, part: reciprocal}
adapt: [order]
properties: mirror
