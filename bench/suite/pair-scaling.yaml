about: Two types of Gaussian at density 4.2 and a spacing of 0.8 sigma, from 2^10 to 2^26 particles.
system: {generate: uniform, types: 2, seed: 1}
method:
  name: pair-mesh
  order: 3
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 1, sigma: 1}
    - {types: [A, B], style: gaussian, amplitude: 2, sigma: 1}
    - {types: [B, B], style: gaussian, amplitude: 1, sigma: 1}
sweep:
  - {system.n: 1024, system.box: 6.2500, mesh: 8, backends: gpu}
  - {system.n: 8192, system.box: 12.5000, mesh: 16, backends: gpu}
  - {system.n: 65536, system.box: 25.0000, mesh: 32, backends: gpu}
  - {system.n: 524288, system.box: 50.0000, mesh: 64, backends: gpu}
  - {system.n: 4194304, system.box: 100.0000, mesh: 128, backends: gpu}
  - {system.n: 16777216, system.box: 158.7401, mesh: 216, backends: gpu}
  - {system.n: 67108864, system.box: 251.9842, mesh: 324, backends: gpu}
  - {system.n: 1024, system.box: 6.2500, mesh: 8, backends: gpu, kernel: atomic}
  - {system.n: 8192, system.box: 12.5000, mesh: 16, backends: gpu, kernel: atomic}
  - {system.n: 65536, system.box: 25.0000, mesh: 32, backends: gpu, kernel: atomic}
  - {system.n: 524288, system.box: 50.0000, mesh: 64, backends: gpu, kernel: atomic}
  - {system.n: 4194304, system.box: 100.0000, mesh: 128, backends: gpu, kernel: atomic}
  - {system.n: 1024, system.box: 6.2500, mesh: 8, backends: cpu}
  - {system.n: 8192, system.box: 12.5000, mesh: 16, backends: cpu}
  - {system.n: 65536, system.box: 25.0000, mesh: 32, backends: cpu}
  - {system.n: 524288, system.box: 50.0000, mesh: 64, backends: cpu}
figures:
  - {title: Time against N, x: n, y: time.median_s, series: [backend, kernel, precision],
     x_label: particles, y_label: time (µs), y_unit: 1e-6, log: xy}
  - {title: Throughput against N, x: n, y: time.particles_per_s, series: [backend, kernel, precision],
     x_label: particles, y_label: throughput (million particles / s), y_unit: 1e6, log: xy}
