about: The neutralising background is missing from the energy or from the virial.
tags: fault
system: {file: data/one-charge.xyz}
method: {name: p3m, mesh: 32, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
sweep: {alpha: [0.8, 1.0]}
expect:
  energy: -0.14186487395  # -2.837297479 / 2L, the simple cubic Wigner lattice
  virial: [-0.04728829132, 0, 0, 0, -0.04728829132, 0, 0, 0, -0.04728829132]  # E / 3
  tolerance: 1e-3
  reason: the mesh's error in one charge's virial; the background is 1% to 5% of it
