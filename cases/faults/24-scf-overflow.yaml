about: Powers of r overflow at high l, very near the centre or very far from it.
tags: fault
system: {file: data/far-and-near.xyz}
method: {name: scf, nmax: 8}
sweep: {lmax: [16, 32]}
