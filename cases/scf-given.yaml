about: Coefficients read from galpy's and gala's files give the stored field.
system: {file: data/scf/lopsided_n6_l5.xyz}
method: {name: scf, nmax: 6, lmax: 5, scale: 0.7}
sweep:
  system.coefficients: [data/scf/lopsided_n6_l5.galpy.txt, data/scf/lopsided_n6_l5.gala.txt]
expect:
  forces: file
  potential: file
  each_row: true
  tolerance: 1e-11
  reason: ten times the accuracy of the files
