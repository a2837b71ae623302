about: A charged slab's energy uses the height of the unpadded cell.
tags: fault
system: {file: data/one-charge.xyz}
method: {name: p3m, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
sweep:
  - {slab: 3, mesh: [32, 32, 96]}
  - {slab: 5, mesh: [32, 32, 160]}
expect:
  energy: -0.195013246  # -3.90026492 / 2L, a charged plane's lattice sum
  tolerance: 3e-5
  reason: the mesh's error in one charge's energy
