about: The pressure is divided by the dimension once too often.
tags: fault
system: {file: data/lattice-site.xyz, replicate: 16}
method:
  name: pair-mesh
  mesh: 32
  order: 4
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 1, sigma: 1}
adapt: all
expect:
  virial: [16384, 0, 0, 0, 16384, 0, 0, 0, 16384]  # V A rho^2 / 2, with V = 512 and rho = 8
  tolerance: 1e-10
  reason: at this spacing the lattice differs from a uniform density by 1e-32
