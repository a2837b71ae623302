about: The periodic field in HOOMD-blue's layout, with 2^22 particles in random order, sorted, and clustered.
system: {generate: uniform, box: 256, n: 4194304, seed: 1}
method:
  name: external
  fields: [{style: periodic, params: {A: {A: 1, i: 0, w: 0.05, p: 2}}}]
layout: hoomd
outputs: [energies]
backends: gpu
sweep:
  - {system.sorted: false}
  - {system.sorted: true}
  - {system.generate: blob}
