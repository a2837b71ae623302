about: Every style, alone and several on one pair, in three dimensions and in two.
system: {generate: uniform, n: 600, box: [9, 10, 11], types: 2, seed: 2}
method: {name: pair-mesh, mesh: [27, 30, 32], order: 5}
adapt: all
sweep:
  - pairs: [&gaussian {types: [A, B], style: gaussian, amplitude: 4, sigma: 0.9}]
  - pairs: [&ball {types: [A, B], style: gaussian_erf, amplitude: 0.5, sigma: 0.8, radius: 1.2}]
  - pairs: [&balls {types: [B, B], style: erf, amplitude: 0.1, sigma: 0.7, radius: 1}]
  - pairs: [&charges {style: charges, charges: {A: 1, B: -1}, amplitude: 0.7, sigma: 0.6}]
  - pairs:
      - &table
        types: [A, A]
        style: table
        k: [0, 0.5, 1, 1.5, 2, 3, 4]
        u: [3, 2.6, 1.7, 0.8, -0.2, -0.1, 0]
  - pairs: &all [*gaussian, *ball, *balls, *charges, *table]
  - {pairs: *all, system.box: [20, 22], mesh: [60, 64]}
