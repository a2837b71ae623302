about: SCF at (10, 6) on a Hernquist sphere, with 2^22 particles in random order and sorted.
system: {generate: hernquist, n: 4194304, seed: 1}
method: {name: scf, nmax: 10, lmax: 6}
backends: gpu
sweep:
  - {system.sorted: false}
  - {system.sorted: true}
