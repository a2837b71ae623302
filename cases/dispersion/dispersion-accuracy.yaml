about: The parameters that `accuracy` chooses for r^-6 deliver it, on a mixture of two sizes.
system: {generate: uniform, n: 500, box: 9, seed: 2, min_distance: 0.85, types: 2,
         lennard_jones: {A: [1, 1], B: [0.5, 0.88]}}
method: {name: p3m, power: 6}
sweep: {accuracy: [1e-3, 1e-5, 1e-7]}
