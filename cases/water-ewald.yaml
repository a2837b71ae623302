about: Ewald on liquid water, with each molecule's pairs excluded, matches OpenMM's converged sum.
system: {file: data/water/spce.xyz, units: gromacs, molecule_size: 3}
method: {name: ewald, accuracy: 1e-12}
expect:
  forces: file
  energy: file
  tolerance: 1e-9
  reason: the file's forces have seven decimals, and OpenMM summed to 1e-12
