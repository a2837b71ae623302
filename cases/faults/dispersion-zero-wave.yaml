about: The wave k = 0, which Coulomb's sum leaves out, is missing from the sum of r^-6 or from its virial.
tags: fault
system: {file: ../data/splittings/dispersion_triclinic.xyz}
method: {name: p3m, power: 6, mesh: 32, order: 7, alpha: 1.2, cutoff: 3.5}
adapt: all
expect: {energy: file, virial: file, tolerance: 1e-5, reason: far above the mesh's error; that wave is a third or more of the energy}
