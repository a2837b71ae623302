about: An unstable Legendre recurrence loses the high orders, even in double.
tags: fault
system: {file: ../data/scf/highorder_n20_l12.xyz}
method: {name: scf, nmax: 20, lmax: 12}
expect: {forces: file, potential: file, each_row: true, tolerance: 1e-11, reason: ten times the accuracy of galpy's file}
