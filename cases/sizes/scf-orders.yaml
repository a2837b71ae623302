about: The highest radial order, and the lowest orders.
tags: size
system: {file: ../data/scf/hernquist_n10_l6.xyz}
method: {name: scf}
sweep:
  - {nmax: 64, lmax: 3}
  - {nmax: 33, lmax: 17}
  - {nmax: 0, lmax: 9}
  - {nmax: 64, lmax: 3, basis: clutton-brock}
