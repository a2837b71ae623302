about: With every charge zero, a scale is zero and something is divided by it.
tags: fault
system: {file: data/uncharged.xyz}
method: {name: p3m, mesh: 32, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
