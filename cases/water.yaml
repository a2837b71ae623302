about: P3M meets the accuracy asked of it on liquid water, in kJ/mol and nm.
system: {file: data/water/spce.xyz, units: gromacs, molecule_size: 3}
method: {name: p3m, accuracy: 1e-4}
