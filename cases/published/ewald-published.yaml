about: Ewald matches the converged sums for NIST's water, as bare charges, and ESPResSo's systems.
system: {file: $FIELDCHECK_DATA/published/nist_spce_cubic1.xyz}
method: {name: ewald, accuracy: 1e-12}
sweep:
  system.file:
    - $FIELDCHECK_DATA/published/nist_spce_cubic1.xyz
    - $FIELDCHECK_DATA/published/nist_spce_cubic2.xyz
    - $FIELDCHECK_DATA/published/nist_spce_cubic3.xyz
    - $FIELDCHECK_DATA/published/nist_spce_cubic4.xyz
    - $FIELDCHECK_DATA/published/nist_spce_triclinic1.xyz
    - $FIELDCHECK_DATA/published/nist_spce_monoclinic2.xyz
    - $FIELDCHECK_DATA/published/nist_spce_triclinic3.xyz
    - $FIELDCHECK_DATA/published/nist_spce_monoclinic4.xyz
    - $FIELDCHECK_DATA/published/espresso_cloud_wall_converged.xyz
    - $FIELDCHECK_DATA/published/espresso_tuning_converged.xyz
    - $FIELDCHECK_DATA/published/espresso_tuning2017_converged.xyz
expect: {forces: file, energy: file, virial: file, tolerance: 1e-10, reason: the files' `trust`}
