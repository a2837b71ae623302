about: P3M keeps its neighbour list in a strongly sheared cell.
tags: skin
system: {file: ../data/coulomb/ewald_sheared.xyz, replicate: 3}
method: {name: p3m, part: real, alpha: 0.55, cutoff: 3.2, skin: 0.5}
adapt: all
limits: {relative_force_error: 4e-2, reason: twice the error of a screening so weak that one missing pair shows}
