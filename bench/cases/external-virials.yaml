name: external-virials
about: The periodic field with six virial terms for each particle, as HOOMD-blue always writes them.
system: {generate: uniform, n: 16777216, box: 256, seed: 1}
method:
  name: external
  fields: [{style: periodic, params: {A: {A: 1, i: 0, w: 0.05, p: 2}}}]
layout: hoomd
backends: gpu
outputs: [energies, virials]
