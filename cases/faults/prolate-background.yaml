about: With the prolate splitting, the background term is still a Gaussian's.
tags: fault
system: {file: data/one-charge.xyz}
method: {name: p3m, splitting: prolate, bandwidth: 14, cutoff: 4.5, mesh: 32, order: 7}
adapt: all
expect:
  energy: -0.14186487395  # -2.837297479 / 2L, the simple cubic Wigner lattice
  virial: [-0.04728829132, 0, 0, 0, -0.04728829132, 0, 0, 0, -0.04728829132]  # E / 3
  tolerance: 3e-4
  reason: thrice the bias that the band's edge gives the virial; a Gaussian's background is 1.7e-3 off
