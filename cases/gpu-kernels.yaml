about: Every GPU kernel and launch shape gives the twin's answer. The CPU ignores these keys.
system: {generate: uniform, n: 3001, box: [14, 15, 16], seed: 8, min_distance: 0.5}
method: {name: p3m, mesh: [30, 32, 36], order: 5, alpha: 0.85, cutoff: 3.5}
sweep:
  - {order: 4}
  - {order: 4, diff: ad}
  - {kernel: tiled}
  - {kernel: tiled, diff: ad}
  - {kernel: atomic}
  - {kernel: atomic, diff: ad}
  - {unsort: always}
  - {unsort: always, diff: ad}
  - {deterministic: true}
  - {deterministic: true, diff: ad}
  - {block: 64, chunk: 50, diff: ad}
