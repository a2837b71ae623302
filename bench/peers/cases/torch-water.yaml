about: The whole Coulomb force and its energy on 21,600 atoms of water, beside torch-pme.
system: {file: ../../../cases/data/water/spce.xyz, units: gromacs, molecule_size: 3,
         replicate: 2}
method: {name: p3m, diff: ad, cutoff: 0.78, alpha: 3.65, mesh: 64, order: 4, influence: spme}
outputs: [energy]
backends: gpu
precisions: single
