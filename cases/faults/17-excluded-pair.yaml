about: An excluded pair gives NaN at zero distance, or its energy is not corrected.
tags: fault
system: {file: data/excluded.xyz, exclusions: [[0, 1]]}
method: {name: p3m, mesh: 32, order: 5, alpha: 0.8, cutoff: 4.5}
adapt: all
sweep: {system.frame: [0, 1, 2]}
