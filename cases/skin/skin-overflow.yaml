about: The box shrinks to a sixth of its volume, so that the kept neighbour list outgrows its memory.
tags: skin
system: {generate: uniform, n: 4000, box: 20, seed: 22, min_distance: 0.6}
method: {name: p3m, part: real, alpha: 0.7, cutoff: 3, skin: 0.4}
adapt: all
steps: [{resize: 0.55}, {move: 0.05}]
