about: A smooth Plummer sphere is the first function of Clutton-Brock's basis, so all error is noise.
system: {generate: plummer, n: 4000, seed: 1}
method: {name: scf, basis: clutton-brock}
sweep: [{nmax: 10, lmax: 6}, {nmax: 20, lmax: 12}]
require:
  - {quantity: expansion.smooth_monopoles.0, value: 1, tolerance: 1e-12, reason: S_000 is the mass}
  - {quantity: expansion.smooth_rest, value: 0, tolerance: 1e-12, reason: no other term but rounding}
  - {quantity: expansion.worst_truncation, value: 0, tolerance: 1e-11, reason: rounding}
