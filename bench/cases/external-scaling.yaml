name: external-scaling
about: Bandwidth against the number of particles. Small systems stay in the cache.
system: {generate: uniform, box: 256, seed: 1}
method:
  name: external
  fields: [{style: periodic, params: {A: {A: 1, i: 0, w: 0.05, p: 2}}}]
layout: hoomd
backends: gpu
outputs: [energies]
sweep: {system.n: [16384, 131072, 524288, 2097152, 8388608]}
figures:
  - {title: Bandwidth against N, x: n, y: time.bytes_per_s, series: [backend, precision],
     x_label: particles, y_label: GB/s, y_unit: 1e9, log: x}
