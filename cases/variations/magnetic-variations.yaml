about: Torques in every way that the interface allows.
tags: variations
system: {file: ../data/external/magnetic.xyz}
method: {name: external}
sweep:
  - fields:
      - &magnetic
        style: magnetic
        params:
          A: {Bx: 0.4, By: -1.0, Bz: 2.0, mux: 1.5}
          B: {Bx: 1.0, By: 0.5, Bz: -0.25, mux: 0.3, muy: -0.6, muz: 0.9}
  - fields: [*magnetic, {style: harmonic, params: {A: {kx: 1.0, ky: 0.5, kz: 2.0}}}]
properties: variations
