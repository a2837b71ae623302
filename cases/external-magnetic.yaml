about: The magnetic field matches HOOMD-blue for every particle.
system: {file: data/external/magnetic.xyz}
method:
  name: external
  fields:
    - style: magnetic
      params:
        A: {Bx: 0.4, By: -1, Bz: 2, mux: 1.5, muy: 0, muz: 0}
        B: {Bx: 1, By: 0.5, Bz: -0.25, mux: 0.3, muy: -0.6, muz: 0.9}
expect:
  forces: file
  energies: file
  torques: file
  energy: file
  virial: file
  each_row: true
  tolerance: 1e-11
  reason: ten times the accuracy of the files
