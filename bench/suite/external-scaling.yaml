about: The periodic field in HOOMD-blue's layout, from 2^10 to 2^26 particles.
system: {generate: uniform, box: 256, seed: 1}
method:
  name: external
  fields: [{style: periodic, params: {A: {A: 1, i: 0, w: 0.05, p: 2}}}]
layout: hoomd
outputs: [energies]
sweep:
  - {system.n: 1024, backends: gpu}
  - {system.n: 8192, backends: gpu}
  - {system.n: 65536, backends: gpu}
  - {system.n: 524288, backends: gpu}
  - {system.n: 4194304, backends: gpu}
  - {system.n: 16777216, backends: gpu}
  - {system.n: 67108864, backends: gpu}
  - {system.n: 1024, backends: cpu}
  - {system.n: 8192, backends: cpu}
  - {system.n: 65536, backends: cpu}
  - {system.n: 524288, backends: cpu}
figures:
  - {title: Time against N, x: n, y: time.median_s, series: [backend, precision],
     x_label: particles, y_label: time (µs), y_unit: 1e-6, log: xy}
  - {title: Throughput against N, x: n, y: time.particles_per_s, series: [backend, precision],
     x_label: particles, y_label: throughput (million particles / s), y_unit: 1e6, log: xy}
  - {title: Bandwidth against N, x: n, y: time.bytes_per_s, series: [backend, precision],
     x_label: particles, y_label: bandwidth (GB/s), y_unit: 1e9, log: x}
