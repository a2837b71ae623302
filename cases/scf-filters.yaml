about: Each filter, another centre, scale and G, and the GPU's other kernels give the twin's answer.
system: {generate: triaxial, n: 2001, seed: 6}
method: {name: scf, nmax: 7, lmax: 5}
sweep:
  - {spherical: true}
  - {axisymmetric: true}
  - {even_l: true}
  - {even_m: true}
  - {drop_dipole: true}
  - {center: [0.125, 0, 0.0625], scale: 0.8, G: 4.3e-3}
  - {kernel: simple}
  - {deterministic: true}
