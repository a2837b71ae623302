about: The electric field matches HOOMD-blue for every particle.
system: {file: data/external/electric.xyz}
method:
  name: external
  fields:
    - style: electric
      params:
        A: {Ex: 0.5, Ey: -1.25, Ez: 2}
        B: {Ex: -0.3, Ey: 0.7, Ez: 0.1}
expect:
  forces: file
  energies: file
  virials: file
  energy: file
  virial: file
  each_row: true
  tolerance: 1e-11
  reason: ten times the accuracy of the files
