about: Prolates meet the accuracy asked of them on liquid water, in kJ/mol and nm.
system: {file: ../data/water/spce.xyz, units: gromacs, molecule_size: 3}
method: {name: p3m, splitting: prolate, window: prolate, diff: ad, accuracy: 1e-4}
adapt: all
