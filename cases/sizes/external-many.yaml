about: More walls, fields and types than a fixed table is likely to hold.
tags: size
system: {generate: uniform, n: 1024, box: 10, types: 26, seed: 31}
method:
  name: external
  fields:
    - style: wall
      potential: gaussian
      params: {A: {epsilon: 1, sigma: 1, r_cut: 3}, Z: {epsilon: 2, sigma: 0.8, r_cut: 3}}
      walls:
        - {shape: sphere, origin: [1, 1, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [3.5, 1, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [6, 1, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [8.5, 1, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [1, 4.5, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [3.5, 4.5, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [6, 4.5, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [8.5, 4.5, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [1, 8, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [3.5, 8, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [6, 8, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [8.5, 8, 1], radius: 0.5, inside: false}
        - {shape: sphere, origin: [1, 1, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [3.5, 1, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [6, 1, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [8.5, 1, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [1, 4.5, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [3.5, 4.5, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [6, 4.5, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [8.5, 4.5, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [1, 8, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [3.5, 8, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [6, 8, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [8.5, 8, 4.5], radius: 0.5, inside: false}
        - {shape: sphere, origin: [1, 1, 8], radius: 0.5, inside: false}
        - {shape: sphere, origin: [3.5, 1, 8], radius: 0.5, inside: false}
        - {shape: sphere, origin: [6, 1, 8], radius: 0.5, inside: false}
        - {shape: sphere, origin: [8.5, 1, 8], radius: 0.5, inside: false}
        - {shape: sphere, origin: [1, 4.5, 8], radius: 0.5, inside: false}
        - {shape: sphere, origin: [3.5, 4.5, 8], radius: 0.5, inside: false}
        - {shape: sphere, origin: [6, 4.5, 8], radius: 0.5, inside: false}
        - {shape: sphere, origin: [8.5, 4.5, 8], radius: 0.5, inside: false}
        - {shape: sphere, origin: [1, 8, 8], radius: 0.5, inside: false}
        - {shape: sphere, origin: [3.5, 8, 8], radius: 0.5, inside: false}
        - {shape: sphere, origin: [6, 8, 8], radius: 0.5, inside: false}
    - {style: constant, params: {I: {Fx: -8, Fz: 1}}}
    - {style: constant, params: {J: {Fx: -7, Fz: 1}}}
    - {style: constant, params: {K: {Fx: -6, Fz: 1}}}
    - {style: constant, params: {L: {Fx: -5, Fz: 1}}}
    - {style: constant, params: {M: {Fx: -4, Fz: 1}}}
    - {style: constant, params: {N: {Fx: -3, Fz: 1}}}
    - {style: constant, params: {O: {Fx: -2, Fz: 1}}}
    - {style: constant, params: {P: {Fx: -1, Fz: 1}}}
    - {style: constant, params: {Q: {Fx: 0, Fz: 1}}}
    - {style: constant, params: {R: {Fx: 1, Fz: 1}}}
    - {style: constant, params: {S: {Fx: 2, Fz: 1}}}
    - {style: constant, params: {T: {Fx: 3, Fz: 1}}}
    - {style: constant, params: {U: {Fx: 4, Fz: 1}}}
    - {style: constant, params: {V: {Fx: 5, Fz: 1}}}
    - {style: constant, params: {W: {Fx: 6, Fz: 1}}}
    - {style: constant, params: {X: {Fx: 7, Fz: 1}}}
    - {style: constant, params: {Y: {Fx: 8, Fz: 1}}}
