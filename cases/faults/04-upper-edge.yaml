about: A charge on a face of the cell, or one rounding step from it, falls off the mesh.
tags: fault
system: {file: data/edges.xyz}
method: {name: p3m, mesh: 32, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
sweep: {system.frame: [0, 1, 2, 3]}
limits: {relative_force_error: 1e-3, reason: 'ten times the error of these settings; a lost charge gives 0.1 or more'}
properties: lattice-shift
