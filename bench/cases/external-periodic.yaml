name: external-periodic
about: Force and energy of the periodic field on 2^24 particles, in HOOMD-blue's layout.
system: {generate: uniform, n: 16777216, box: 256, seed: 1}
method:
  name: external
  fields: [{style: periodic, params: {A: {A: 1, i: 0, w: 0.05, p: 2}}}]
layout: hoomd
backends: gpu
outputs: [energies]
