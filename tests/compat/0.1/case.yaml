name: frozen
about: A case as written for release 0.1.
tags: [old]
system: {generate: uniform, n: 120, box: [6, 7, 8], seed: 3, min_distance: 0.5, molecule_size: 2,
         units: real}
method: {name: p3m, mesh: [16, 18, 20], alpha: 0.9, cutoff: 3.4, diff: ad, part: total}
sweep: {order: [4, 6]}
steps: [{move: 0.05}, {resize: 1.02}, {set: {alpha: 0.95}}]
limits: {relative_force_error: 1e-2, reason: far above the estimate}
outputs: [energy, virial]
backends: cpu
precisions: double
figures: [{title: Error by order, x: order, y: force_error.rms, log: y}]
