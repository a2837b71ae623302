about: A smooth Plummer sphere has the known coefficients and truncation errors.
system: {generate: plummer, n: 2000, seed: 1}
method: {name: scf, lmax: 2}
sweep:
  - {nmax: 6, require.0.value: 7.6e-2}
  - {nmax: 16, require.0.value: 1.8e-5}
require:
  - {quantity: expansion.worst_truncation, value: 7.6e-2, tolerance: 0.03, reason: two digits are known}
  - {quantity: expansion.smooth_monopoles.0, value: 1.3045136, tolerance: 4e-8, reason: &why seven decimals are known}
  - {quantity: expansion.smooth_monopoles.2, value: -0.0637845, tolerance: 8e-7, reason: *why}
  - {quantity: expansion.smooth_monopoles.4, value: 0.0064095, tolerance: 8e-6, reason: *why}
