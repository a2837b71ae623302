about: SCF and its two halves in every way that the interface allows, on small systems.
tags: variations
system: {generate: triaxial, n: 140, seed: 13}
method: {name: scf, nmax: 4, lmax: 3}
adapt: all
sweep:
  - {system.n: 140}
  - {system.n: 600, nmax: 7, lmax: 4, center: [0.125, -0.0625, 0.25], scale: 0.75, G: 43009.1}
  - {system.n: 270, even_l: true, even_m: true, lmax: 6}
  - {system.n: 270, axisymmetric: true, drop_dipole: true}
  - {system.n: 200, basis: clutton-brock, scale: 1.5}
properties: variations
