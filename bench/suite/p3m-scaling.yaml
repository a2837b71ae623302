about: P3M's mesh part at density 1 and a spacing of 0.8, from 2^10 to 2^26 particles.
system: {generate: uniform, seed: 1}
method: {name: p3m, order: 5, diff: ad, alpha: 0.8, part: reciprocal}
precisions: [double, single]
sweep:
  - {system.n: 1024, system.box: 10.0794, mesh: 16, backends: gpu}
  - {system.n: 8192, system.box: 20.1587, mesh: 30, backends: gpu}
  - {system.n: 65536, system.box: 40.3175, mesh: 54, backends: gpu}
  - {system.n: 524288, system.box: 80.6349, mesh: 108, backends: gpu}
  - {system.n: 4194304, system.box: 161.2699, mesh: 216, backends: gpu}
  - {system.n: 16777216, system.box: 256.0000, mesh: 324, backends: gpu}
  - {system.n: 67108864, system.box: 406.3747, mesh: 512, backends: gpu}
  - {system.n: 1024, system.box: 10.0794, mesh: 16, backends: gpu, kernel: atomic}
  - {system.n: 8192, system.box: 20.1587, mesh: 30, backends: gpu, kernel: atomic}
  - {system.n: 65536, system.box: 40.3175, mesh: 54, backends: gpu, kernel: atomic}
  - {system.n: 524288, system.box: 80.6349, mesh: 108, backends: gpu, kernel: atomic}
  - {system.n: 4194304, system.box: 161.2699, mesh: 216, backends: gpu, kernel: atomic}
  - {system.n: 1024, system.box: 10.0794, mesh: 16, backends: cpu}
  - {system.n: 8192, system.box: 20.1587, mesh: 30, backends: cpu}
  - {system.n: 65536, system.box: 40.3175, mesh: 54, backends: cpu}
  - {system.n: 524288, system.box: 80.6349, mesh: 108, backends: cpu}
figures:
  - {title: Time against N, x: n, y: time.median_s, series: [backend, kernel, precision],
     x_label: particles, y_label: time (µs), y_unit: 1e-6, log: xy}
  - {title: Throughput against N, x: n, y: time.particles_per_s, series: [backend, kernel, precision],
     x_label: particles, y_label: throughput (million particles / s), y_unit: 1e6, log: xy}
