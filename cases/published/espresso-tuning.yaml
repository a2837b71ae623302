about: P3M reproduces the forces that ESPResSo stores for its tuning tests.
system: {file: $FIELDCHECK_DATA/published/espresso_tuning.xyz}
method: {name: p3m, accuracy: 1e-6}
sweep:
  system.file:
    - $FIELDCHECK_DATA/published/espresso_tuning.xyz
    - $FIELDCHECK_DATA/published/espresso_tuning2017.xyz
expect: {forces: file, tolerance: 8e-5, reason: the files' `trust`}
