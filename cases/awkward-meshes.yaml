about: Odd, prime and lopsided meshes, one smaller than the window, and a cutoff past half the cell.
system: {generate: uniform, n: 257, box: [8, 9, 10], seed: 4, min_distance: 0.5}
method: {name: p3m, order: 5, alpha: 0.7, cutoff: 4}
adapt: all
sweep:
  - {mesh: [15, 21, 25]}
  - {mesh: [17, 19, 23], diff: ad}
  - {mesh: [17, 19, 23], order: 4}
  - {mesh: [8, 8, 511], order: 3}
  - {mesh: [513, 8, 8], order: 6, diff: ad}
  - {mesh: [3, 4, 5], order: 7, alpha: 0.25, cutoff: 11}
  - {mesh: [3, 4, 5], order: 7, alpha: 0.25, cutoff: 11, diff: ad}
