about: The coefficients are galpy's.
system: {file: data/scf/lopsided_n6_l5.xyz}
method: {name: scf, nmax: 6, lmax: 5, scale: 0.7}
expect:
  coefficients: data/scf/lopsided_n6_l5.galpy.txt
  convention: galpy
  tolerance: 1e-12
  reason: ten times the accuracy of the file
