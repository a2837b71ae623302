about: SCF at (10, 6) on a Hernquist sphere, from 2^10 to 2^26 particles.
system: {generate: hernquist, seed: 1}
method: {name: scf, nmax: 10, lmax: 6}
sweep:
  - {system.n: 1024, backends: gpu}
  - {system.n: 8192, backends: gpu}
  - {system.n: 65536, backends: gpu}
  - {system.n: 524288, backends: gpu}
  - {system.n: 4194304, backends: gpu}
  - {system.n: 16777216, backends: gpu}
  - {system.n: 67108864, backends: gpu}
  - {system.n: 1024, backends: gpu, kernel: simple}
  - {system.n: 8192, backends: gpu, kernel: simple}
  - {system.n: 65536, backends: gpu, kernel: simple}
  - {system.n: 524288, backends: gpu, kernel: simple}
  - {system.n: 4194304, backends: gpu, kernel: simple}
  - {system.n: 1024, backends: cpu}
  - {system.n: 8192, backends: cpu}
  - {system.n: 65536, backends: cpu}
  - {system.n: 524288, backends: cpu}
figures:
  - {title: Time against N, x: n, y: time.median_s, series: [backend, kernel, precision],
     x_label: particles, y_label: time (µs), y_unit: 1e-6, log: xy}
  - {title: Throughput against N, x: n, y: time.particles_per_s, series: [backend, kernel, precision],
     x_label: particles, y_label: throughput (million particles / s), y_unit: 1e6, log: xy}
