about: The force is NaN or wrong on and near the z axis, or one particle at r = 0 spoils all.
tags: fault
system: {file: data/axis.xyz}
method: {name: scf, nmax: 6, lmax: 5}
adapt: all
properties: [axes, mirror]
