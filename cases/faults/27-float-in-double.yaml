about: A function of floats is left in a double-precision build.
tags: fault
system: {file: ../data/external/periodic_ortho.xyz}
method:
  name: external
  fields:
    - style: periodic
      params: {A: {A: 1.5, i: 0, w: 0.02, p: 3}, B: {A: -2.25, i: 2, w: 0.1, p: 2}}
precisions: double
expect: {forces: file, energies: file, each_row: true, tolerance: 1e-12, reason: the accuracy of HOOMD-blue's file}
