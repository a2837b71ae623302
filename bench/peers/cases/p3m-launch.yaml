about: The mesh part of 2^15 charges beside GROMACS, where launches outweigh the work.
system: {generate: uniform, n: 32768, box: 32, min_distance: 0.25, seed: 1}
method: {name: p3m, mesh: 48, order: 4, diff: ad, alpha: 0.8, part: reciprocal}
backends: gpu
precisions: single
