about: P3M keeps its neighbour list with the prolate splitting, whose force jumps at the cutoff.
tags: skin
system: {generate: uniform, n: 1000, box: 11, seed: 22, min_distance: 0.5}
# The band is narrow, so that one missing pair at the cutoff shows in single precision too.
method: {name: p3m, part: real, splitting: prolate, bandwidth: 5, cutoff: 2.2, skin: 0.3}
adapt: all
