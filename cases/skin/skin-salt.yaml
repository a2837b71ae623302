about: P3M keeps its neighbour list on random charges, through small moves and a new box.
tags: skin
system: {generate: uniform, n: 1000, box: 11, seed: 21, min_distance: 0.5}
# The screening is weak, so that one missing pair at the cutoff shows in single precision too.
method: {name: p3m, mesh: 16, order: 4, aliases: 1, alpha: 0.8, cutoff: 2.2, skin: 0.3}
adapt: all
steps: [{move: 0.04}, {move: 0.04}, {resize: 0.98}]
