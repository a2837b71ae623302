about: With each radial order the truncation error falls and the noise grows.
system: {generate: plummer, n: 8000, seed: 2}
method: {name: scf, lmax: 0}
sweep: {nmax: [0, 2, 4, 6, 8, 10, 12, 16, 20]}
figures:
  - title: Error against nmax
    x: nmax
    y: [expansion.truncation, expansion.noise]
    y_label: rms relative force error, 0.1 ≤ r ≤ 10
    log: y
