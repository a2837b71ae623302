about: Particle noise falls as N^-1/2.
system: {generate: hernquist, seed: 4}
method: {name: scf, nmax: 8, lmax: 4}
sweep: {system.n: [1000, 4000, 16000, 64000, 256000]}
require:
  - quantity: expansion.noise_ratio
    value: 1
    tolerance: 0.5
    reason: with noise as N^-1/2, N particles have a quarter of the noise of N/16; a few dozen terms matter
figures:
  - title: Noise against N
    x: n
    y: [expansion.noise, expansion.predicted_noise]
    x_label: particles
    y_label: rms relative force error, 0.1 ≤ r ≤ 10
    log: xy
    slope: -0.5
  - {title: Time against N, x: n, y: time.median_s, series: [backend, precision],
     x_label: particles, y_label: time (µs), y_unit: 1e-6, log: xy, slope: 1}
