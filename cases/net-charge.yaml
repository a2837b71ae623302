about: A uniform background neutralises net charge, in the energy and in the virial.
system: {file: data/coulomb/ewald_net_charge.xyz}
method: {name: p3m, mesh: 32, order: 6, cutoff: 4.5}
adapt: all
sweep: {alpha: [0.8, 1.0], diff: [ik, ad]}
