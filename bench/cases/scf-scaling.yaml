name: scf-scaling
about: Time against the number of particles at (10, 6).
system: {generate: hernquist, seed: 1}
method: {name: scf, nmax: 10, lmax: 6}
sweep: {system.n: [4096, 32768, 262144, 2097152]}
backends: gpu
figures:
  - {title: Time against N, x: n, y: time.median_s, series: [backend, precision],
     x_label: particles, y_label: time (µs), y_unit: 1e-6, log: xy}
