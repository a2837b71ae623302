about: The direct sum with Gadget's spline, and with a softening length for each type.
system: {generate: hernquist, n: 1003, seed: 9, types: 3}
method: {name: nbody, softening: 0.05}
sweep:
  - {softening_kernel: spline}
  - {softening_kernel: spline, softening_by_type: {A: 0.4, C: 0}}
  - {softening_kernel: plummer, softening_by_type: {A: 0.4, C: 0}}
properties: all
