about: Meshes of two million nodes, and of one or two along an axis; the fewest aliases and the most.
tags: size
system: {generate: uniform, n: 256, box: 10, seed: 22, min_distance: 0.6}
method: {name: p3m, order: 4, alpha: 0.8, cutoff: 4.5}
adapt: all
sweep:
  - {mesh: [128, 128, 130]}
  - {mesh: [20, 20, 1], system.box: [20, 20, 0.7], alpha: 0.5, cutoff: 7}
  - {mesh: [2, 20, 20], system.box: [1.4, 20, 20], alpha: 0.5, cutoff: 7, diff: ad}
  - {mesh: 16, aliases: 0}
  - {mesh: 12, aliases: 8, alpha: 1.2, diff: ad}
