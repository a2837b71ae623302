about: A new value of a parameter never reaches the solver.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m, mesh: 32, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
steps:
  - {set: {prefactor: 332.06371}}
  - {set: {alpha: 0.7}}
  - {set: {cutoff: 4}}
  - {set: {order: 4}}
  - {set: {mesh: [30, 32, 36]}}
  - {set: {diff: ad}}
