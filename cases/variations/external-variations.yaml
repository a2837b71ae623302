about: External fields in every way that the interface allows, on small systems.
tags: variations
system: {generate: uniform, n: 300, box: [10, 11, 12], types: 3, seed: 17}
method: {name: external}
sweep:
  - fields:
      - {style: periodic, params: {A: {A: 1.0, i: 1, w: 0.05, p: 2}, C: {A: -2.0, i: 0, w: 0.1, p: 3}}}
  - fields:
      - {style: electric, params: {A: {Ex: 0.5, Ez: 1.0}, B: {Ey: -2.0}}}
  - system.types: 1
    fields:
      - {style: constant, params: {A: {Fx: 0.1, Fy: 0.2, Fz: -1.0}}}
      - {style: harmonic, params: {A: {kx: 1.0, ky: 0.5, kz: 2.0, x0: 5.0, y0: 4.0, z0: 6.0}}}
  - fields:
      - &walls
        style: wall
        potential: lj
        walls:
          - {shape: plane, origin: [0.0, 0.0, 1.0], normal: [0.5, 0.0, 2.0]}
          - {shape: sphere, origin: [5.0, 5.0, 6.0], radius: 2.0, inside: false}
          - {shape: cylinder, origin: [5.0, 5.5, 0.0], axis: [0.0, 1.0, 3.0], radius: 5.0, inside: true}
        params:
          A: {epsilon: 1.0, sigma: 1.0, r_cut: 2.5, r_extrap: 0.9}
          B: {epsilon: 0.5, sigma: 1.2, r_cut: 3.0, r_extrap: 1.1}
  - fields:
      - *walls
      - {style: periodic, params: {B: {A: 1.0, i: 2, w: 0.05, p: 2}}}
      - {style: electric, params: {A: {Ex: 0.5, Ez: 1.0}, C: {Ey: -2.0}}}
      - style: wall
        potential: morse
        walls: [{shape: plane, origin: [9.0, 0.0, 0.0], normal: [-1.0, 0.0, 0.0]}]
        params: {C: {D0: 1.0, alpha: 1.5, r0: 1.0, r_cut: 4.0}}
  - fields:
      - style: wall
        potential: mie
        walls: [{shape: plane, origin: [0.0, 1.0, 0.0], normal: [0.0, 1.0, 0.25]}]
        params: {A: {epsilon: 1.0, sigma: 1.0, n: 9.5, m: 4.0, r_cut: 2.5, r_extrap: 0.9}}
      - style: wall
        potential: yukawa
        walls: [{shape: cylinder, origin: [5.0, 5.0, 0.0], axis: [0.0, 0.0, 1.0], radius: 2.0, inside: false}]
        params: {B: {epsilon: 2.0, kappa: 1.5, r_cut: 3.0, r_extrap: 0.5}}
      - style: wall
        potential: force_shifted_lj
        walls: [{shape: sphere, origin: [5.0, 5.5, 6.0], radius: 6.0}]
        params: {C: {epsilon: 1.0, sigma: 1.0, r_cut: 2.5, r_extrap: 0.9}}
  - system.box: [16, 18]
    fields:
      - {style: periodic, params: {A: {A: 1.0, i: 1, w: 0.05, p: 2}}}
      - style: wall
        potential: gaussian
        walls: [{shape: sphere, origin: [8.0, 9.0], radius: 7.0}]
        params: {B: {epsilon: 3.0, sigma: 1.0, r_cut: 3.0}}
properties: variations
