about: With each angular order the truncation error falls and the noise grows.
system: {generate: triaxial, n: 8000, seed: 3}
method: {name: scf, nmax: 12, center: [0.1, -0.05, 0.08]}
sweep: {lmax: [0, 2, 4, 6, 8]}
figures:
  - title: Error against lmax
    x: lmax
    y: [expansion.truncation, expansion.noise]
    y_label: rms relative force error, 0.1 ≤ r ≤ 10
    log: y
