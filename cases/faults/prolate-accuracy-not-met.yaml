about: Asked for 1e-5, a rule for prolates delivers 3e-4.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m, splitting: prolate, window: prolate, accuracy: 1e-5}
