about: Every wall and potential matches HOOMD-blue for every particle.
system: {}
method: {name: external}
sweep:
  - system.file: data/external/wall_force_shifted_lj_mixed.xyz
    fields:
      - style: wall
        potential: force_shifted_lj
        walls:
          - {shape: plane, origin: [0.5, -3, 0.25], normal: [1, 4, -2]}
          - {shape: sphere, origin: [1, 1.5, -2], radius: 1.75, inside: false}
          - {shape: cylinder, origin: [0.25, -0.5, 0], axis: [1, 2, 6], radius: 4.5, inside: true}
        params:
          A: {epsilon: 1, sigma: 1, r_cut: 1.5, r_extrap: 0}
          B: {epsilon: 1.5, sigma: 0.9, r_cut: 2.5, r_extrap: 0}
  - system.file: data/external/wall_gaussian_sphere.xyz
    fields:
      - style: wall
        potential: gaussian
        walls:
          - {shape: sphere, origin: [0.25, -0.5, 0.75], radius: 5.5, inside: true}
        params:
          A: {epsilon: 3, sigma: 1, r_cut: 3, r_extrap: 0}
          B: {epsilon: -1.5, sigma: 0.6, r_cut: 2.5, r_extrap: 0}
  - system.file: data/external/wall_lj_extrap_mixed.xyz
    fields:
      - style: wall
        potential: lj
        walls:
          - {shape: plane, origin: [0.5, -3, 0.25], normal: [1, 4, -2]}
          - {shape: sphere, origin: [1, 1.5, -2], radius: 1.75, inside: false}
          - {shape: cylinder, origin: [0.25, -0.5, 0], axis: [1, 2, 6], radius: 4.5, inside: true}
        params:
          A: {epsilon: 1, sigma: 1, r_cut: 2.5, r_extrap: 1.05}
          B: {epsilon: 2, sigma: 0.8, r_cut: 2, r_extrap: 0.75}
  - system.file: data/external/wall_lj_planes.xyz
    fields:
      - style: wall
        potential: lj
        walls:
          - {shape: plane, origin: [0, 0, -5], normal: [0, 0, 1]}
          - {shape: plane, origin: [0, 0, 5], normal: [0, 0, -1]}
        params:
          A: {epsilon: 1, sigma: 1, r_cut: 2.5, r_extrap: 0}
          B: {epsilon: 0.5, sigma: 1.2, r_cut: 3, r_extrap: 0}
  - system.file: data/external/wall_mie_cylinder_outside.xyz
    fields:
      - style: wall
        potential: mie
        walls:
          - {shape: cylinder, origin: [0.5, -0.25, 1], axis: [2, -1, 2], radius: 2, inside: false}
        params:
          A: {epsilon: 1, sigma: 1, n: 9, m: 3, r_cut: 3.5, r_extrap: 0}
          B: {epsilon: 0.8, sigma: 1.1, n: 14, m: 7, r_cut: 3, r_extrap: 0}
  - system.file: data/external/wall_morse_sphere_outside.xyz
    fields:
      - style: wall
        potential: morse
        walls:
          - {shape: sphere, origin: [-1, 0.5, 1], radius: 3, inside: false}
        params:
          A: {D0: 1, alpha: 3, r0: 1, r_cut: 3, r_extrap: 0}
          B: {D0: 2.5, alpha: 1.5, r0: 0.8, r_cut: 4, r_extrap: 0}
  - system.file: data/external/wall_yukawa_cylinder.xyz
    fields:
      - style: wall
        potential: yukawa
        walls:
          - {shape: cylinder, origin: [0.5, 0.25, 0], axis: [0, 0, 1], radius: 4.5, inside: true}
        params:
          A: {epsilon: 2, kappa: 1.5, r_cut: 3, r_extrap: 0}
          B: {epsilon: 0.7, kappa: 0.5, r_cut: 4, r_extrap: 0}
expect:
  forces: file
  energies: file
  virials: file
  energy: file
  virial: file
  each_row: true
  tolerance: 1e-11
  reason: ten times the accuracy of the files
