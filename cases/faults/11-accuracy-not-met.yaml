about: Parameters that are chosen for an accuracy miss it severalfold.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m}
sweep: {accuracy: [1e-3, 1e-4, 1e-5, 1e-6, 1e-7]}
