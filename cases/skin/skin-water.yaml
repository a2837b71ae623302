about: P3M keeps its neighbour list on liquid water, with each molecule's pairs excluded.
tags: skin
system: {file: ../data/water/spce.xyz, units: gromacs, molecule_size: 3}
method: {name: p3m, mesh: 20, order: 4, diff: ad, aliases: 1, alpha: 3, cutoff: 0.65, skin: 0.1}
adapt: all
limits: {relative_force_error: 4e-2, reason: twice the error of a screening so weak that one missing pair shows}
