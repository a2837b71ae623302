about: An off-centre triaxial halo needs every l and m.
system: {generate: triaxial, n: 50000, seed: 5}
method: {name: scf, nmax: 12, lmax: 6}
figures:
  - title: Force error against radius
    x: expansion.profile.radius
    y: [expansion.profile.total, expansion.profile.truncation, expansion.profile.noise]
    x_label: distance from the halo's centre (scale radii)
    y_label: rms relative force error
    log: xy
  - title: Spectrum of the coefficients
    x: expansion.spectrum.n
    y: expansion.spectrum.energy
    x_label: n
    y_label: '|potential energy| in the term (G M² / a)'
    log: y
