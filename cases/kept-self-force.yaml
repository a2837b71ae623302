about: Forces that are the slope of the mesh energy, as by autograd, and one solver that switches to and from them.
system: {generate: uniform, n: 100, box: [7, 8, 9], seed: 9, min_distance: 0.5}
method: {name: p3m, mesh: 16, order: 4, alpha: 0.8, cutoff: 3.4, diff: ad, keep_self_force: true}
adapt: [mesh, order, cutoff]
sweep: {influence: [optimal, plain]}
properties: [gradient, replication]
steps:
  - {set: {keep_self_force: false}}
  - {set: {keep_self_force: true}}
