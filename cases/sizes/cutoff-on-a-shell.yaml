about: A shell of a crystal that lies on the cutoff is left out.
tags: size
system: {file: ../data/coulomb/madelung_nacl.xyz, replicate: 2}
method: {name: p3m, mesh: 24, order: 6, alpha: 2.5}
sweep: {cutoff: [1, 1.5]}
