about: What a particle of each type feels across a slit, in two dimensions.
system: {generate: uniform, n: 1000, box: [10, 4], types: 4, seed: 2}
method:
  name: external
  fields:
    - {style: periodic, params: {A: {A: 1, i: 0, w: 0.03, p: 2}}}
    - {style: harmonic, params: {B: {kx: 0.2, ky: 0, kz: 0, x0: 5, y0: 0, z0: 0}}}
    - style: wall
      potential: force_shifted_lj
      walls: &slit
        - {shape: plane, origin: [-0.85, 0, 0], normal: [1, 0, 0]}
        - {shape: plane, origin: [10.85, 0, 0], normal: [-1, 0, 0]}
      params: {C: {epsilon: 1, sigma: 1, r_cut: 3, r_extrap: 1.05}}
    - {style: wall, potential: gaussian, walls: *slit, params: {D: {epsilon: 3, sigma: 1.2, r_cut: 5}}}
figures:
  - {title: Energy profiles, x: profile.x.position, y: profile.x.energy,
     x_label: x (length units), y_label: energy (energy units)}
  - {title: Force profiles, x: profile.x.position, y: profile.x.force,
     x_label: x (length units), y_label: force along x (force units)}
