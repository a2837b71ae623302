about: SCF matches galpy row by row, on the z axis, at r = 1e-10 and at r = 1e4 too.
system: {file: data/scf/hernquist_n10_l6.xyz}
method: {name: scf}
sweep:
  - {system.file: data/scf/hernquist_n10_l6.xyz, nmax: 10, lmax: 6}
  - {system.file: data/scf/triaxial_n8_l6.xyz, nmax: 8, lmax: 6, scale: 2.5}
  - {system.file: data/scf/lopsided_n6_l5.xyz, nmax: 6, lmax: 5, scale: 0.7}
  - {system.file: data/scf/highorder_n20_l12.xyz, nmax: 20, lmax: 12}
expect:
  forces: file
  potential: file
  energy: file
  each_row: true
  tolerance: 1e-11
  reason: ten times the accuracy of the files
