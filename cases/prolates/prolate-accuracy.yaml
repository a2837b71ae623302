about: The prolates that `accuracy` chooses deliver it, together and alone.
system: {generate: uniform, n: 500, box: 8, seed: 6, min_distance: 0.5}
method: {name: p3m, splitting: prolate, window: prolate, accuracy: 1e-4}
sweep:
  - {accuracy: 1e-2}
  - {accuracy: 1e-4, diff: ad}
  - {accuracy: 1e-7}
  - {splitting: gaussian}
  - {window: bspline}
  - {system.generate: blob, system.min_distance: 0.1, system.box: 12, diff: ad}
  - {system.n: 61, system.box: [30, 24, 3], slab: auto}
