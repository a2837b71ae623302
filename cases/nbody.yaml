about: The direct sum, bare and softened, on a count that no block size divides.
system: {generate: plummer, n: 2003, seed: 8}
method: {name: nbody}
sweep: {softening: [0, 0.05]}
steps: [{move: 0.1}]
