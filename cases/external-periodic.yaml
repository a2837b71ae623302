about: The periodic field matches HOOMD-blue for every particle.
system: {}
method: {name: external}
sweep:
  - system.file: data/external/periodic_ortho.xyz
    fields:
      - style: periodic
        params:
          A: {A: 1.5, i: 0, w: 0.02, p: 3}
          B: {A: -2.25, i: 2, w: 0.1, p: 2}
  - system.file: data/external/periodic_triclinic.xyz
    fields:
      - style: periodic
        params:
          A: {A: 1, i: 0, w: 0.05, p: 2}
          B: {A: -0.75, i: 1, w: 0.03, p: 4}
expect:
  forces: file
  energies: file
  energy: file
  virial: file
  each_row: true
  tolerance: 1e-11
  reason: ten times the accuracy of the files
