about: Several fields in one pass, in HOOMD-blue's layout, through changes of box and parameters.
system: {generate: uniform, n: 3001, box: [10, 11, 12], types: 3, seed: 1}
method:
  name: external
  fields:
    - {style: periodic, params: {A: {A: 1, i: 1, w: 0.05, p: 2}, C: {A: -2, i: 2, w: 0.1, p: 3}}}
    - {style: electric, params: {A: {Ex: 0.5, Ey: 0, Ez: 1}, B: {Ex: 0, Ey: -2, Ez: 0}}}
    - {style: constant, params: {B: {Fx: 0.1, Fy: 0.2, Fz: -1}}}
    - {style: harmonic, params: {C: {kx: 1, ky: 0.5, kz: 2, x0: 5, y0: 5, z0: 6}}}
    - style: wall
      potential: force_shifted_lj
      walls:
        - {shape: plane, origin: [0, 0, 1], normal: [0, 0, 1]}
        - {shape: sphere, origin: [5, 5, 6], radius: 2, inside: false}
      params: {A: {epsilon: 1, sigma: 1, r_cut: 2.5, r_extrap: 1}}
layout: hoomd
outputs: [energies, virials]
steps:
  - {resize: [0.9, 1.1, 1.2]}
  - {count: 131}
  - {set: {fields.0.params.A.p: 5, fields.4.walls.1.inside: true}}
