about: The direct sum matches LAMMPS, in two dimensions and in a box that needs many images too.
system: {}
method: {name: pair-direct}
sweep:
  - system.file: data/gaussian/gauss2d_two_types.xyz
    pairs:
      - {types: [A, A], style: gaussian, amplitude: 1.5, sigma: 1}
      - {types: [A, B], style: gaussian, amplitude: 4, sigma: 1.25}
      - {types: [B, B], style: gaussian, amplitude: 2.5, sigma: 0.75}
  - system.file: data/gaussian/gauss3d_small_box.xyz
    pairs:
      - {types: [A, A], style: gaussian, amplitude: 2, sigma: 1}
      - {types: [A, B], style: gaussian, amplitude: 3, sigma: 1}
      - {types: [B, B], style: gaussian, amplitude: -0.5, sigma: 0.6}
  - system.file: data/gaussian/gauss3d_three_types_noncubic.xyz
    pairs:
      - {types: [A, A], style: gaussian, amplitude: 2, sigma: 0.8}
      - {types: [A, B], style: gaussian, amplitude: 6.5, sigma: 1}
      - {types: [A, C], style: gaussian, amplitude: -1.75, sigma: 1.2}
      - {types: [B, B], style: gaussian, amplitude: 1.25, sigma: 0.9}
      - {types: [B, C], style: gaussian, amplitude: 4, sigma: 1.1}
      - {types: [C, C], style: gaussian, amplitude: 9, sigma: 0.7}
  - system.file: data/gaussian/gauss3d_two_types.xyz
    pairs:
      - {types: [A, A], style: gaussian, amplitude: 3.125, sigma: 1}
      - {types: [A, B], style: gaussian, amplitude: 5, sigma: 1}
      - {types: [B, B], style: gaussian, amplitude: 3.125, sigma: 1}
expect: {forces: file, energy: file, virial: file, tolerance: 1e-11,
         reason: ten times the accuracy of the files}
