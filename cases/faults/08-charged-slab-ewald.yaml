about: A charged slab's energy uses the height of the unpadded cell.
tags: fault
system: {file: data/one-charge.xyz}
method: {name: ewald, alpha: 0.8}
sweep: {slab: [3, 5]}
expect:
  energy: -0.195013246  # -3.90026492 / 2L, a charged plane's lattice sum
  tolerance: 1e-7
  reason: the pull of the padded images
